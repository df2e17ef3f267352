// The expected sum of rewards without a horizon.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"

namespace ergodic {

// What each state pays. Gains and losses are not negative, and are summed
// apart, so that each sum has a small relative error.
struct Payments {
  std::vector<double> gains;
  std::vector<double> losses;
};

struct TotalReward {
  // Infinite where payments go on for ever. NaN where the sum has no value:
  // gains and losses may both be endless, and neither is sure to win.
  std::vector<double> values;
  bool overflowed = false;
  SolverReport report;
};

// v with (leak + I - P) v = gains - losses outside `target`, and 0 inside it.
// A discount g is a `leak` of (1 - g) / g, with payments divided by g.
TotalReward total_reward(const SparseRows& chain, const Payments& payments,
                         double leak, const std::vector<bool>& target,
                         const SolverSettings& settings);

}  // namespace ergodic
