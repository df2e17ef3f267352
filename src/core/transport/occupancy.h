// Exact draws from the discounted occupancy of a chain's moves.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/chain/sparse_rows.h"
#include "core/support/parallel.h"

namespace ergodic {

// Independent moves (X_T, X_T+1) of paths from a start, where T is t with
// chance (1 - gamma) gamma^t. X_T is drawn from its distribution, so no path is
// simulated and the cost of a draw does not depend on gamma.
class OccupancySampler {
 public:
  // `shares` is that distribution, from state_occupancy().
  OccupancySampler(const SparseRows& chain, const std::vector<double>& shares,
                   std::uint64_t key);

  Move draw() {
    const int from = sampler_.draw(origin_, stream_).to;
    return {from, sampler_.draw(from, stream_).to};
  }

  // The counts of the moves that the next `n` calls of draw() would give.
  SparseRows count(std::int64_t n, const Execution& execution = {}) const;
  // Counts with the same distribution, in a time that does not grow with `n`.
  SparseRows count_at_once(std::int64_t n) const;

 private:
  SparseRows as_table(const std::vector<std::int64_t>& counts) const;

  // The chain, and one more row, `origin_`, for the distribution of X_T.
  SparseRows rows_;
  int origin_;
  RowSampler sampler_;
  Stream stream_;
};

}  // namespace ergodic
