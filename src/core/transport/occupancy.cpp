#include "core/transport/occupancy.h"

#include "core/chain/row_sampler.h"
#include "core/transport/discounted.h"

namespace ergodic {

std::vector<Move> draw_occupancy(const SparseRows& chain, int start,
                                 double gamma, std::int64_t count,
                                 std::uint64_t key,
                                 const Execution& execution) {
  const std::vector<double> shares =
      state_occupancy(chain, start, gamma, execution).shares;
  // One more row holds the distribution of X_T.
  SparseRows rows = chain;
  const int origin = chain.n_states();
  for (int state = 0; state < origin; ++state) {
    if (shares[state] > 0) rows.add(state, shares[state]);
  }
  rows.close_row();
  const RowSampler sampler(rows);
  Stream stream(key, 0);
  std::vector<Move> moves(count);
  for (std::int64_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) {
      execution.report(static_cast<double>(i) / static_cast<double>(count));
    }
    const int from = rows.columns[sampler.draw_cell(origin, stream)];
    moves[i] = {from, rows.columns[sampler.draw_cell(from, stream)]};
  }
  return moves;
}

}  // namespace ergodic
