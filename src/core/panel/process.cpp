#include "core/panel/process.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ergodic {

void CellTable::normalise(double* values) const {
  if (!chances) return;
  for (int row = 0; row < cells.n_rows(); ++row) {
    double* const first = values + cells.begin(row);
    double* const last = values + cells.end(row);
    const double total = std::accumulate(first, last, 0.0);
    if (total > 0) std::for_each(first, last, [&](double& x) { x /= total; });
  }
}

void CellTable::set(const Vector& theta) {
  if (!is_free()) return;
  if (design) {
    current_.resize(cells.n_cells(), design->cols());
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      current_.data()[at] = parameters[at] < 0 ? 0 : theta[parameters[at]];
    }
    return;
  }
  current_ = base;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (parameters[at] >= 0) {
      current_.data()[at] *= std::exp(theta[parameters[at]]);
    }
  }
  for (Eigen::Index regime = 0; regime < current_.rows(); ++regime) {
    normalise(current_.row(regime).data());
  }
}

const double* CellTable::at(int regime, std::vector<double>& scratch) const {
  const int own = base.rows() > 1 ? regime : 0;
  if (!design) return (is_free() ? current_ : base).row(own).data();
  scratch.resize(cells.n_cells());
  const double* const terms = design->row(regime).data();
  const double* coefficients = current_.data();
  for (int cell = 0; cell < cells.n_cells(); ++cell) {
    double sum = 0;
    for (Eigen::Index term = 0; term < design->cols(); ++term) {
      sum += *coefficients++ * terms[term];
    }
    scratch[cell] = base(own, cell) * std::exp(sum);
  }
  normalise(scratch.data());
  return scratch.data();
}

void CellTable::add_score(int regime, int cell, double derivative,
                          double* score) const {
  if (!design) {
    const std::size_t own = base.rows() > 1 ? regime : 0;
    const int parameter = parameters[own * cells.n_cells() + cell];
    if (parameter >= 0) score[parameter] += derivative;
    return;
  }
  const double* const terms = design->row(regime).data();
  const int* const own = &parameters[cell * design->cols()];
  for (Eigen::Index term = 0; term < design->cols(); ++term) {
    if (own[term] >= 0) score[own[term]] += derivative * terms[term];
  }
}

bool Process::has_timed() const {
  return continuous &&
         std::find(timed.begin(), timed.end(), true) != timed.end();
}

bool Process::all_timed() const {
  const std::vector<int>& targets = moves.cells.columns;
  return has_timed() && std::all_of(targets.begin(), targets.end(),
                                    [&](int to) { return timed[to]; });
}

void Process::set(const Vector& theta) {
  moves.set(theta);
  initial.set(theta);
  emission.set(theta);
}

}  // namespace ergodic
