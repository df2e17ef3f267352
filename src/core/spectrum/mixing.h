// The distance to stationarity over time, and the time at which it gets small.
// Distances are total variation, from the worst of a set of starts.
// `stationary` is the stationary distribution of a chain with one closed class.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

struct MixingTime {
  double steps = 0;
  // If false the search was cut short, and `steps` is a lower bound.
  bool reached = true;
};

// The first time at which the distance is at most `eps`. The distance never
// grows, so squaring finds the leading bit of that time and at most one product
// finds each other bit: O(n^3 log t).
MixingTime mixing_time_by_squaring(Matrix chain, const Vector& stationary,
                                   const std::vector<int>& starts, double eps,
                                   const SolverSettings& settings);

// The same, one step at a time, in O(cells) for each step and start.
MixingTime mixing_time_by_stepping(const SparseRows& chain,
                                   const Vector& stationary,
                                   const std::vector<int>& starts, double eps,
                                   const SolverSettings& settings);

// The distances at times 0, stride, ..., (n_times - 1) stride.
struct TimeGrid {
  double stride = 1;
  int n_times = 1;
};
Vector distances_by_squaring(Matrix chain, const Vector& stationary,
                             const std::vector<int>& starts, TimeGrid grid,
                             const SolverSettings& settings);
Vector distances_by_stepping(const SparseRows& chain, const Vector& stationary,
                             const std::vector<int>& starts, TimeGrid grid,
                             const Execution& execution);

}  // namespace ergodic
