#include "core/rearrange/group_tables.h"

#include <numeric>
#include <utility>

namespace ergodic {

Tables GroupCounts::tables(TableStatistic statistic) const {
  Tables tables{std::vector<int>(n_states, n_groups),
                std::vector<int>(n_states), statistic};
  for (const int state : from) ++tables.columns[state];
  return tables;
}

std::int64_t GroupCounts::pooled(std::size_t move) const {
  const std::int64_t* const column = counts.data() + move * n_groups;
  return std::accumulate(column, column + n_groups, std::int64_t{0});
}

int GroupCounts::n_states_left() const {
  int n = 0;
  for (std::size_t move = 0; move < from.size(); ++move) {
    if (move == 0 || from[move] != from[move - 1]) ++n;
  }
  return n;
}

GroupedRuns::GroupedRuns(Runs coded, std::vector<int> groups, int n_groups)
    : runs(std::move(coded)),
      layout{{}, std::move(groups), false},
      counts{runs.n_nodes, n_groups, runs.from, runs.to,
             TableCounts(runs.from.size() * n_groups)} {
  for (int edge = 0; edge < runs.n_edges(); ++edge) {
    layout.columns.push_back(edge * n_groups);
  }
  layout.add(runs, runs.edges, counts.counts);
}

std::vector<Segment> GroupedRuns::segments() const {
  std::vector<Segment> segments;
  for (int run = 0; run < runs.n_runs(); ++run) {
    const int end = runs.offsets[run + 1];
    for (int begin = runs.offsets[run], at = begin; at < end; begin = at) {
      const int own = group(begin);
      while (at < end && group(at) == own) ++at;
      if (own >= 0) segments.push_back({begin, at - begin, own});
    }
  }
  return segments;
}

}  // namespace ergodic
