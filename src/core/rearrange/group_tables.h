// The tables of the homogeneity test: for each state, the groups by the next
// state. A "group" may also be a sample or a period.
#pragma once

#include <vector>

#include "core/rearrange/label_permutation.h"
#include "core/rearrange/runs.h"
#include "core/rearrange/table_layout.h"

namespace ergodic {

struct GroupCounts {
  int n_states = 0;
  int n_groups = 0;
  // The distinct moves, sorted by `from` and then by `to`.
  std::vector<int> from;
  std::vector<int> to;
  // The count of a move in a group is at move * n_groups + group.
  TableCounts counts;

  Tables tables(TableStatistic statistic) const;
  // The count of `move` in all groups together.
  std::int64_t pooled(std::size_t move) const;
  // The states that some move leaves.
  int n_states_left() const;
};

// Runs of order 1, whose moves are divided among groups.
struct GroupedRuns {
  // `groups` has one for each move. A negative one leaves the move out.
  GroupedRuns(Runs coded, std::vector<int> groups, int n_groups);

  int group(int move) const { return layout.rows[move]; }
  // The moves that count, cut wherever the run or the group changes.
  std::vector<Segment> segments() const;

  Runs runs;
  TableLayout layout;
  GroupCounts counts;
};

}  // namespace ergodic
