// Expected hitting times, and the chances of hitting and of absorption.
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

// For the increasing `states`, each of which has a way out. `rewards` has a row
// for each, and is not negative.
ExitRewards sum_until_exit(const SparseRows& chain,
                           const std::vector<int>& states,
                           const Matrix& rewards,
                           const SolverSettings& settings);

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

// The chance of reaching `target` before `avoid`, as one column with a row for
// each state. The graph settles which chances are exactly 0 or 1.
ExitRewards hitting_probabilities(const SparseRows& chain,
                                  const std::vector<bool>& target,
                                  const std::vector<bool>& avoid,
                                  const SolverSettings& settings);

// The chance of ending in each closed class (columns) from each transient
// state (rows), both in increasing order.
ExitRewards absorption_probabilities(const SparseRows& chain,
                                     const Classes& classes,
                                     const SolverSettings& settings);

}  // namespace ergodic
