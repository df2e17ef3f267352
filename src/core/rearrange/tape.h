// Unbroken runs of moves, laid end to end.
#pragma once

#include <vector>

#include "core/rearrange/tables.h"

namespace ergodic {

// A node is a state, or a history of several. An edge is a kind of move.
struct Tape {
  int n_nodes = 0;
  // The nodes that each edge leaves and enters.
  std::vector<int> tails;
  std::vector<int> heads;
  // The edge at each position. Within a run, each leaves where the last ended.
  std::vector<int> edges;
  // Run r, never empty, owns the positions from offsets[r] to offsets[r + 1].
  std::vector<int> offsets{0};

  int size() const { return offsets.back(); }
  int n_runs() const { return static_cast<int>(offsets.size()) - 1; }
};

// How a tape fills tables. Each move's edge gives its column.
struct Tally {
  // By edge: the first cell of its column.
  std::vector<int> columns;
  // The row, by position. With `by_last_edge` it is by the edge that came just
  // before, and the first move of a run is not counted.
  std::vector<int> rows;
  bool by_last_edge = false;

  // Adds `edges`, a rearrangement of `tape`.
  void add(const Tape& tape, const std::vector<int>& edges,
           TableCounts& counts) const {
    for (int run = 0; run < tape.n_runs(); ++run) {
      const int first = tape.offsets[run] + (by_last_edge ? 1 : 0);
      for (int at = first; at < tape.offsets[run + 1]; ++at) {
        ++counts[columns[edges[at]] + rows[by_last_edge ? edges[at - 1] : at]];
      }
    }
  }
};

}  // namespace ergodic
