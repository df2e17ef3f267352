// Groups of paths simulated from the chain that fits their pooled counts.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/group_tables.h"

namespace ergodic {

// `n` paths of one group, each to make `moves` moves from `start`.
struct PathBatch {
  int group;
  int start;
  std::int64_t moves;
  std::int64_t n;
};

// Replicates of `counts`. A path stops at a state that no group leaves. Stays
// are drawn in bulk, so the cost is in the paths and their changes of state.
TableDraw pooled_fit_draw(const GroupCounts& counts,
                          const std::vector<PathBatch>& batches);

}  // namespace ergodic
