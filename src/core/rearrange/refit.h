// Groups of paths simulated from the chain that fits their pooled counts.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/rearrange/table_pool.h"

namespace ergodic {

// `n` paths of one group, each to make `moves` moves from `start`.
struct Walks {
  int group;
  int start;
  std::int64_t moves;
  std::int64_t n;
};

// `pooled` holds counts, and a path stops at a state whose row is empty. The
// cell of a move in a group is its cell in `pooled` * n_groups + group. Stays
// are drawn in bulk, so the cost is in the paths and their changes of state.
TableDraw refit_draw(const SparseRows& pooled, const std::vector<Walks>& walks,
                     int n_groups);

}  // namespace ergodic
