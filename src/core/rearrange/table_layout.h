// The cell of a family of tables in which each move is counted.
#pragma once

#include <vector>

#include "core/rearrange/runs.h"
#include "core/rearrange/tables.h"

namespace ergodic {

// A move's edge gives its column. Its row comes from its place in the data, or
// from the move before it.
struct TableLayout {
  // By edge: the first cell of its column.
  std::vector<int> columns;
  // The row of each move, where a negative one leaves the move out. With
  // `by_last_edge`, the row that each edge gives to the move after it.
  std::vector<int> rows;
  bool by_last_edge = false;

  // Counts the moves of `edges`, a rearrangement of those of `runs`.
  void add(const Runs& runs, const std::vector<int>& edges,
           TableCounts& counts) const {
    if (!by_last_edge) {
      for (std::size_t at = 0; at < edges.size(); ++at) {
        if (rows[at] >= 0) ++counts[columns[edges[at]] + rows[at]];
      }
      return;
    }
    for (int run = 0; run < runs.n_runs(); ++run) {
      for (int at = runs.offsets[run] + 1; at < runs.offsets[run + 1]; ++at) {
        ++counts[columns[edges[at]] + rows[edges[at - 1]]];
      }
    }
  }
};

}  // namespace ergodic
