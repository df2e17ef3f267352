// How a data set was collected, as far as the law of its counts depends on it.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// The counts of one data set, indexed by the cells of a chain.
using CellCounts = std::vector<std::int64_t>;

// Independent paths that share a start and a pattern of observation.
struct PathGroup {
  int start = 0;
  std::int64_t n_paths = 1;
  // Numbers of moves, in turn seen and hidden by a gap, beginning with seen.
  std::vector<std::int64_t> runs;
  // The period of the first state. Only a common shock needs it.
  std::int64_t first = 0;
};

struct Design {
  std::vector<PathGroup> groups;
  // The share of each move's latent variance that its period has in common.
  double correlation = 0;
};

}  // namespace ergodic
