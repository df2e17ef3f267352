// The tables of the order test: for each history, the state before it by the
// state after it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/runs.h"
#include "core/rearrange/table_layout.h"

namespace ergodic {

// A node's table has a row for each edge that enters it and a column for each
// edge that leaves it, both in the order of the edges.
struct HistoryTables {
  // There must be fewer than 2^31 cells in all.
  explicit HistoryTables(const Runs& runs);

  // The cell of move `at`, which is not the first of its run.
  int cell(const Runs& runs, int at) const {
    return layout.columns[runs.edges[at]] + layout.rows[runs.edges[at - 1]];
  }

  Tables tables;
  TableLayout layout;
  int n_cells = 0;
};

}  // namespace ergodic
