#include "core/spectrum/gap.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/chain/classes.h"
#include "core/chain/dense_rows.h"
#include "core/chain/reversal.h"
#include "core/chain/routes.h"
#include "core/random/stream.h"
#include "core/solve/factors.h"
#include "core/support/symmetric_eigen.h"

namespace ergodic {
namespace {

// The Lanczos residual, relative to the gap, at which to stop.
constexpr double kLanczosTolerance = 1e-10;
// Past this many steps, the tridiagonal problems cost more than the products.
constexpr int kMaxSteps = 3000;

ExtendedVector square_roots(ExtendedVector stationary) {
  for (ExtendedRange& mass : stationary) mass = mass.sqrt();
  return stationary;
}

// The vector q of an irreducible chain, and what is built on it.
class Centring {
 public:
  explicit Centring(const ExtendedVector& stationary)
      : roots_(square_roots(stationary)), top_(stationary.size()) {
    for (int i = 0; i < top_.size(); ++i) top_[i] = roots_[i].value();
    top_.normalize();
    // With the heaviest state as the exit, little cancels in a projection.
    int exit = 0;
    top_.maxCoeff(&exit);
    for (int i = 0; i < top_.size(); ++i) {
      if (i != exit) others_.push_back(i);
    }
  }

  const ExtendedVector& roots() const { return roots_; }
  // The states that `factors` below must be those of.
  const std::vector<int>& others() const { return others_; }

  Vector project(const Vector& x) const { return x - top_ * top_.dot(x); }
  Vector start() const { return project(start_vector(top_.size())); }

  // A unit for invert(), in which no square overflows.
  ExtendedRange unit(const Factors& factors) const {
    ExtendedRange squares;
    for (const ExtendedRange entry : solve(factors, start())) {
      squares += entry * entry;
    }
    return squares.sqrt();
  }

  Vector invert(const Factors& factors, ExtendedRange unit,
                const Vector& x) const {
    const ExtendedVector y = solve(factors, project(x));
    Vector result = Vector::Zero(x.size());
    for (std::size_t k = 0; k < y.size(); ++k) {
      result[others_[k]] = (y[k] / unit).value();
    }
    return project(result);
  }

 private:
  ExtendedVector solve(const Factors& factors, const Vector& x) const {
    ExtendedVector y(others_.size());
    for (std::size_t k = 0; k < y.size(); ++k) {
      y[k] = x[others_[k]] / roots_[others_[k]];
    }
    y = factors.solve(std::move(y));
    for (std::size_t k = 0; k < y.size(); ++k) y[k] = y[k] * roots_[others_[k]];
    return y;
  }

  ExtendedVector roots_;
  Vector top_;
  std::vector<int> others_;
};

// One minus the second eigenvalue of a reversible chain, by the Lanczos
// iteration: on the inverse of I - P if that can be factored, and else on P.
class OrdinaryGap {
 public:
  OrdinaryGap(const SparseRows& chain, const ExtendedVector& stationary,
              const SolverSettings& settings)
      : chain_(chain), settings_(settings), centring_(stationary) {}

  Gap find() const {
    return eliminate_or_iterate(
        chain_, centring_.others(), settings_,
        [this](const Factors& factors) { return by_inverse(factors); },
        [this](Sweeps sweeps) { return by_products(sweeps); });
  }

 private:
  Gap by_inverse(const Factors& factors) const {
    const ExtendedRange unit = centring_.unit(factors);
    const double most =
        std::clamp(settings_.max_iteration_work / (20.0 * chain_.n_cells()),
                   100.0, 1.0 * kMaxSteps);
    int steps = 0;
    const auto apply = [&](const Vector& x) {
      settings_.execution.report(++steps / (2 * most));
      return centring_.invert(factors, unit, x);
    };
    const RitzValue ritz = largest_eigenvalue(
        apply, centring_.start(), [&](const RitzValue& found) {
          return found.residual <= kLanczosTolerance * found.value ||
                 found.steps >= most;
        });
    const double spread = ritz.residual / ritz.value;
    return {
        (1 / (unit * ritz.value)).value(),
        {factors.method(), spread <= kLanczosTolerance, ritz.steps, spread}};
  }

  Gap by_products(Sweeps sweeps) const {
    sweeps.most =
        std::min(sweeps.trial ? 2 * sweeps.most : sweeps.most, kMaxSteps);
    const ExtendedVector& roots = centring_.roots();
    std::vector<double> scaled(chain_.values);
    for (int i = 0; i < chain_.n_states(); ++i) {
      for (int cell = chain_.begin(i); cell < chain_.end(i); ++cell) {
        scaled[cell] =
            (scaled[cell] * roots[i] / roots[chain_.columns[cell]]).value();
      }
    }
    int steps = 0;
    const auto apply = [&](const Vector& x) {
      settings_.execution.report(++steps / (2.0 * sweeps.most));
      Vector result = Vector::Zero(x.size());
      for (int i = 0; i < chain_.n_states(); ++i) {
        for (int cell = chain_.begin(i); cell < chain_.end(i); ++cell) {
          result[i] += scaled[cell] * x[chain_.columns[cell]];
        }
      }
      return centring_.project(result);
    };
    // Subtracting from one leaves a small gap with few digits.
    constexpr double kRounding = 1e-15;
    Gap gap;
    largest_eigenvalue(apply, centring_.start(), [&](const RitzValue& found) {
      gap.value = std::max(1 - found.value, kRounding);
      const double spread = (found.residual + kRounding) / gap.value;
      gap.report = {SolverMethod::kIteration, spread <= kLanczosTolerance,
                    found.steps, spread};
      return gap.report.converged || sweeps.are_spent(found.steps, spread);
    });
    return gap;
  }

  const SparseRows& chain_;
  const SolverSettings& settings_;
  Centring centring_;
};

// State 2i moves by `forward` to an odd state, and 2i + 1 by `backward` to an
// even one. Interleaving keeps a banded chain banded.
SparseRows alternate(const SparseRows& forward, const SparseRows& backward) {
  SparseRows both;
  const auto add_row = [&both](const SparseRows& rows, int i, int parity) {
    for (int cell = rows.begin(i); cell < rows.end(i); ++cell) {
      both.add(2 * rows.columns[cell] + parity, rows.values[cell]);
    }
    both.close_row();
  };
  for (int i = 0; i < forward.n_states(); ++i) {
    add_row(forward, i, 1);
    add_row(backward, i, 0);
  }
  return both;
}

// Are the moves into each state, as numbers, exactly those out of it?
bool is_balanced(const SparseRows& chain) {
  // One state settles most chains, without turning the moves round.
  double excess = 0;
  for (int i = 0; i < chain.n_states(); ++i) {
    if (const int cell = chain.find(i, 0); cell >= 0) {
      excess += chain.values[cell];
    }
  }
  for (int cell = 0; cell < chain.end(0); ++cell) excess -= chain.values[cell];
  if (std::abs(excess) > 1e-9) return false;
  SparseRows incoming = incoming_moves(chain);
  if (incoming.offsets != chain.offsets) return false;
  std::vector<double> outgoing = chain.values;
  for (int i = 0; i < chain.n_states(); ++i) {
    for (std::vector<double>* values : {&incoming.values, &outgoing}) {
      std::sort(values->begin() + chain.begin(i),
                values->begin() + chain.end(i));
    }
  }
  return incoming.values == outgoing;
}

}  // namespace

Vector start_vector(Eigen::Index n_states) {
  Stream stream(1, 0);
  Vector x(n_states);
  for (Eigen::Index i = 0; i < n_states; ++i) x[i] = stream.uniform() - 0.5;
  return x;
}

double least_holding(const SparseRows& chain) {
  double least = 1;
  for (int i = 0; i < chain.n_states(); ++i) {
    const int cell = chain.find(i, i);
    least = std::min(least, cell < 0 ? 0 : chain.values[cell]);
  }
  return least;
}

Stationary stationary_for_gaps(const SparseRows& chain,
                               const SolverSettings& settings) {
  if (!is_balanced(chain)) return irreducible_stationary(chain, settings);
  return {ExtendedVector(chain.n_states(), 1.0 / chain.n_states()), {}};
}

Matrix centred(const Matrix& chain, const ExtendedVector& stationary) {
  const ExtendedVector roots = square_roots(stationary);
  Vector top(chain.rows());
  for (Eigen::Index i = 0; i < top.size(); ++i) top[i] = roots[i].value();
  const bool in_range = top.minCoeff() > 1e-100;
  Matrix result(chain.rows(), chain.cols());
  for (Eigen::Index i = 0; i < chain.rows(); ++i) {
    if (in_range) {
      result.row(i) = (top[i] * chain.row(i)).cwiseQuotient(top.transpose()) -
                      top[i] * top.transpose();
      continue;
    }
    for (Eigen::Index j = 0; j < chain.cols(); ++j) {
      result(i, j) =
          (chain(i, j) * roots[i] / roots[j]).value() - top[i] * top[j];
    }
  }
  return result;
}

std::optional<CentredInverse> centred_inverse(const SparseRows& chain,
                                              const ExtendedVector& stationary,
                                              const SolverSettings& settings) {
  Centring centring(stationary);
  std::shared_ptr<const Factors> factors =
      factor_if_cheap(chain, centring.others(), settings);
  if (!factors) return std::nullopt;
  const ExtendedRange unit = centring.unit(*factors);
  return CentredInverse{[centring = std::move(centring), factors, unit,
                         execution = settings.execution](const Vector& x) {
                          execution.report(0);
                          return centring.invert(*factors, unit, x);
                        },
                        unit};
}

Gap singular_gap(const SparseRows& chain, const ExtendedVector& stationary,
                 const SolverSettings& settings) {
  const SparseRows both = alternate(chain, time_reversal(chain, stationary));
  if (find_classes(both).count() > 1) return {};
  ExtendedVector doubled;
  for (const ExtendedRange mass : stationary)
    doubled.insert(doubled.end(), 2, mass);
  Gap gap = OrdinaryGap(both, doubled, settings).find();
  gap.value = std::min(gap.value, 1.0);
  return gap;
}

Gap reversible_gap(const SparseRows& chain, const ExtendedVector& stationary,
                   bool dense, const SolverSettings& settings) {
  const double n = chain.n_states();
  if (n == 1) return {1, {}};
  const auto iterate = [&] {
    // No eigenvalue is nearer to -1 than twice the least holding chance, which
    // often settles the negative end without doubling the states.
    const double clearance = 2 * least_holding(chain);
    if (clearance > 0) {
      const Gap gap = OrdinaryGap(chain, stationary, settings).find();
      if (gap.value <= std::min(clearance, 1.0)) return gap;
    }
    return singular_gap(chain, stationary, settings);
  };
  std::optional<Gap> iterated;
  // With so few moves a step of the iteration costs next to nothing.
  if (!dense || (n > 200 && chain.n_cells() < 4 * n)) iterated = iterate();
  if (iterated && (!dense || iterated->report.converged)) return *iterated;
  const double gap =
      1 - symmetric_radius(centred(rows_to_matrix(chain), stationary));
  if (gap > 1e-3) return {gap, {}};
  return iterated ? *iterated : iterate();
}

}  // namespace ergodic
