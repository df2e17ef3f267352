#include "core/panel/process.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ergodic {

void CellTable::normalise(int row, double* values) const {
  if (!chances) return;
  double* const first = values + cells.begin(row);
  double* const last = values + cells.end(row);
  const double total = std::accumulate(first, last, 0.0);
  if (total > 0) std::for_each(first, last, [&](double& x) { x /= total; });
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
    for (int row = 0; row < cells.n_rows(); ++row) {
      normalise(row, current_.row(regime).data());
    }
  }
}

const double* CellTable::at(int regime, std::vector<double>& scratch) const {
  if (!design) return at(regime, 0, scratch);
  for (int row = 0; row < cells.n_rows(); ++row) at(regime, row, scratch);
  return scratch.data();
}

const double* CellTable::at(int regime, int row,
                            std::vector<double>& scratch) const {
  // Sums of chances and of rates stay finite below the exponential of this.
  constexpr double kHighest = 600;
  const int own = base.rows() > 1 ? regime : 0;
  if (!design) return (is_free() ? current_ : base).row(own).data();
  scratch.resize(cells.n_cells());
  const double* const terms = design->row(regime).data();
  for (int cell = cells.begin(row); cell < cells.end(row); ++cell) {
    const double sum = std::inner_product(terms, terms + design->cols(),
                                          current_.row(cell).data(), 0.0);
    scratch[cell] = base(own, cell) * std::exp(std::min(sum, kHighest));
  }
  normalise(row, scratch.data());
  return scratch.data();
}

void CellTable::add_information(int regime, int row, const double* values,
                                double weight, Matrix& information) const {
  const Eigen::Index width = design->cols();
  const double* const terms = design->row(regime).data();
  for (int cell = cells.begin(row); cell < cells.end(row); ++cell) {
    for (Eigen::Index term = 0; term < width; ++term) {
      const int parameter = parameters[cell * width + term];
      if (parameter < 0) continue;
      for (int other = cells.begin(row); other < cells.end(row); ++other) {
        const double covariance =
            values[cell] * ((other == cell ? 1 : 0) - values[other]);
        add_score(regime, other, weight * terms[term] * covariance,
                  information.row(parameter).data());
      }
    }
  }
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
