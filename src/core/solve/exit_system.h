// A chain watched only until it leaves a set of states.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// The moves between distinct states of the set, and each state's chance of
// leaving it. Holding is implied, so 1 - P[i, i] is never formed.
struct ExitSystem {
  SparseRows rates;
  std::vector<double> exits;
};

// 0, 1, ..., count - 1.
std::vector<int> first_states(int count);

// For each of `n_states` states, its index in `states`, or -1.
std::vector<int> indices_within(const std::vector<int>& states, int n_states);

// `states` is increasing, and its k-th entry becomes state k.
ExitSystem confine(const SparseRows& chain, const std::vector<int>& states);

// The chain on the states of `system`, and one more that absorbs its exits.
// The rows need not sum to one.
SparseRows with_exit_state(const ExitSystem& system);

}  // namespace ergodic
