#include "core/two_sample/pooled_model.h"

#include <utility>

#include "core/model/model_sampler.h"

namespace ergodic {

PooledModel pooled_model(const GroupCounts& counts) {
  const int n_moves = static_cast<int>(counts.from.size());
  std::vector<double> pooled(n_moves);
  std::vector<double> totals(counts.n_states);
  for (int move = 0; move < n_moves; ++move) {
    pooled[move] = static_cast<double>(counts.pooled(move));
    totals[counts.from[move]] += pooled[move];
  }
  SparseRows rows;
  std::vector<int> places;
  for (int group = 0; group < counts.n_groups; ++group) {
    const int offset = group * counts.n_states;
    int move = 0;
    for (int state = 0; state < counts.n_states; ++state) {
      for (; move < n_moves && counts.from[move] == state; ++move) {
        if (pooled[move] == 0) continue;
        rows.add(offset + counts.to[move], pooled[move] / totals[state]);
        places.push_back(move * counts.n_groups + group);
      }
      if (totals[state] == 0) {
        rows.add(offset + state, 1);
        places.push_back(-1);
      }
      rows.close_row();
    }
  }
  return {Model(std::move(rows)), std::move(places)};
}

TableDraw pooled_model_draw(const PooledModel& pooled, const Design& design) {
  return [&places = pooled.places, sampler = ModelSampler(pooled.model, design),
          drawn = CellCounts()](Stream& stream, TableCounts& counts,
                                const Worker& worker) mutable {
    sampler(stream, drawn, worker);
    for (std::size_t cell = 0; cell < places.size(); ++cell) {
      if (places[cell] >= 0) counts[places[cell]] += drawn[cell];
    }
  };
}

}  // namespace ergodic
