// Expected hitting times and absorption probabilities.
#pragma once

#include <vector>

#include "core/chain/classes.h"
#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

// X with (I - Q) X = B: the expected sums of rewards B until the chain leaves
// a set of states.
struct ExitRewards {
  Matrix values;
  SolverReport report;
};

struct HittingTimes {
  // Infinite where the target may be missed, or past the range of a double.
  std::vector<double> times;
  bool overflowed = false;
  SolverReport report;
};

// Expected steps until the chain is in `target`.
HittingTimes hitting_times(const SparseRows& chain,
                           const std::vector<bool>& target,
                           const SolverSettings& settings);

// The chance of ending in each closed class (columns) from each transient
// state (rows), both in increasing order.
ExitRewards absorption_probabilities(const SparseRows& chain,
                                     const Classes& classes,
                                     const SolverSettings& settings);

}  // namespace ergodic
