// The choice between dense elimination, sparse elimination and iteration.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/dense.h"
#include "core/support/extended_range.h"

namespace ergodic {

// The factors of I - Q, where Q is a chain confined to a set of states that it
// can leave from everywhere. Vectors are indexed by position in the set.
class Factors {
 public:
  virtual ~Factors() = default;
  virtual SolverMethod method() const = 0;
  // x with (I - Q) x = b, and with x' (I - Q) = b'.
  virtual ExtendedVector solve(ExtendedVector b) const = 0;
  virtual ExtendedVector solve_left(ExtendedVector b) const = 0;
  // X with (I - Q) X = B.
  virtual Matrix solve_columns(const Matrix& b,
                               const Execution& execution) const;
};

// The factors for `chain` on `states`, if they need no search for an order of
// elimination: null unless the set is small, dense or narrowly banded. `states`
// is increasing.
std::unique_ptr<Factors> factor_if_cheap(const SparseRows& chain,
                                         const std::vector<int>& states,
                                         const SolverSettings& settings);

// The same after a search for an order that keeps the factors sparse. Null if
// even that order would pass the limits in `settings`.
std::unique_ptr<Factors> factor_if_affordable(const SparseRows& chain,
                                              const std::vector<int>& states,
                                              const SolverSettings& settings);

// Solves a problem by `eliminate(factors)` or `iterate(sweeps)`, whose
// results have a `report`. Graphs that fill in when eliminated tend to mix
// fast, so a short trial of the iteration comes before the search for an order.
template <typename Eliminate, typename Iterate>
auto eliminate_or_iterate(const SparseRows& chain,
                          const std::vector<int>& states,
                          const SolverSettings& settings,
                          const Eliminate& eliminate, const Iterate& iterate) {
  if (const auto factors = factor_if_cheap(chain, states, settings)) {
    return eliminate(*factors);
  }
  auto trial = iterate(Sweeps{400, true});
  if (trial.report.converged) return trial;
  if (const auto factors = factor_if_affordable(chain, states, settings)) {
    return eliminate(*factors);
  }
  const double sweeps = settings.max_iteration_work / (2.0 * chain.n_cells());
  return iterate(Sweeps{static_cast<int>(std::clamp(sweeps, 1.0, 1e5)), false});
}

}  // namespace ergodic
