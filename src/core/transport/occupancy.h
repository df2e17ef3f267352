// Exact draws from the discounted occupancy of a chain's moves.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/parallel.h"

namespace ergodic {

// One draw from a chain's discounted occupancy of moves.
struct Move {
  int from;
  int to;
};

// Independent moves (X_T, X_T+1) of paths from `start`, where T is t with
// chance (1 - gamma) gamma^t. X_T is drawn from its distribution,
// state_occupancy(), so no path is simulated and the cost of a draw does not
// depend on gamma.
std::vector<Move> draw_occupancy(const SparseRows& chain, int start,
                                 double gamma, std::int64_t count,
                                 std::uint64_t key,
                                 const Execution& execution = {});

}  // namespace ergodic
