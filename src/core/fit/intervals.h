// What a fit in continuous time is given: data, and the rates that may be free.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// A unit seen in `from`, and next seen `lag` later in `to`.
struct Interval {
  int from = 0;
  int to = 0;
  double lag = 0;
  double weight = 1;
};

// A vector of rates has one entry for each of `moves`. All others are zero.
struct RatePattern {
  int n_states = 0;
  // Each between two different states, and none twice.
  std::vector<Move> moves;
  // For each state, is its entry dated exactly? Only a state that no move
  // leaves may be. Empty means that none is.
  std::vector<bool> timed;
  // Is every move dated exactly? Then a unit stays in `from` for the whole of
  // an interval, and `timed` is not used.
  bool all_timed = false;

  int n_rates() const { return static_cast<int>(moves.size()); }
  bool is_timed(int state) const { return !timed.empty() && timed[state]; }
};

}  // namespace ergodic
