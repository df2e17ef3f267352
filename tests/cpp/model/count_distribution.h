// The exact distribution of a design's counts, by following every path.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/model/design.h"
#include "core/model/model.h"

using CountDistribution = std::map<ergodic::CellCounts, double>;

inline ergodic::SparseRows rows_of(
    const std::vector<std::vector<double>>& matrix) {
  ergodic::SparseRows rows;
  for (const auto& row : matrix) {
    for (int to = 0; to < static_cast<int>(row.size()); ++to) {
      if (row[to] > 0) rows.add(to, row[to]);
    }
    rows.close_row();
  }
  return rows;
}

inline CountDistribution count_distribution(const ergodic::Model& model,
                                            const ergodic::Design& design) {
  const ergodic::SparseRows& chain = model.rows();
  using Places = std::map<std::pair<int, ergodic::CellCounts>, double>;
  const auto step = [&](const Places& before, bool seen, int regime) {
    Places after;
    for (const auto& [place, chance] : before) {
      const int row = regime * model.n_histories() + place.first;
      for (int at = chain.begin(row); at < chain.end(row); ++at) {
        const int next = (place.first * model.n_states() + chain.columns[at]) %
                         model.n_histories();
        ergodic::CellCounts counts = place.second;
        counts[at] += seen;
        after[{next, counts}] += chance * chain.values[at];
      }
    }
    return after;
  };
  CountDistribution chances{{ergodic::CellCounts(chain.n_cells()), 1}};
  for (const auto& group : design.groups) {
    for (int path = 0; path < group.n_paths; ++path) {
      Places places;
      for (const auto& [counts, chance] : chances) {
        places[{group.start, counts}] = chance;
      }
      int move = 0;
      for (std::size_t run = 0; run < group.runs.size(); ++run) {
        for (int i = 0; i < group.runs[run]; ++i) {
          places = step(places, run % 2 == 0,
                        design.schedule.empty()
                            ? 0
                            : design.schedule[group.schedule + move++].regime);
        }
      }
      chances.clear();
      for (const auto& [place, chance] : places)
        chances[place.second] += chance;
    }
  }
  return chances;
}

inline CountDistribution count_distribution(
    const ergodic::SparseRows& chain,
    const std::vector<ergodic::PathGroup>& groups) {
  return count_distribution(ergodic::Model(chain), ergodic::Design{groups});
}
