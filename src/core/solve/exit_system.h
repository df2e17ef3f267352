// A chain confined to a set of states: the linear system I - Q behind hitting
// times, absorption and stationary distributions, where Q is the block of the
// transition matrix on that set.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// The moves between distinct states of the set, and each state's chance of
// leaving it. The chance of staying put is left out, so that 1 - P[i, i], which
// loses digits, is never formed.
struct ExitSystem {
  SparseRows rates;
  std::vector<double> exits;
};

// 0, 1, ..., count - 1.
std::vector<int> first_states(int count);

// For each of `n_states` states, its index in `states`, or -1.
std::vector<int> indices_within(const std::vector<int>& states, int n_states);

// The system of `chain` on `states`, which are in increasing order. The k-th
// of them becomes state k.
ExitSystem confine(const SparseRows& chain, const std::vector<int>& states);

// The chain on the states of `system`, and one more that absorbs its exits.
// The rows need not sum to one.
SparseRows with_exit_state(const ExitSystem& system);

}  // namespace ergodic
