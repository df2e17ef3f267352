// How a data set was collected, as far as the distribution of its counts
// depends on it.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// The counts of one data set, indexed by the cells of a model's rows.
using CellCounts = std::vector<std::int64_t>;

// Independent paths that share a start and a pattern of observation.
struct PathGroup {
  // The first history: for a model of order 1, the first state.
  int start = 0;
  std::int64_t n_paths = 1;
  // Numbers of moves, in turn seen and hidden by a gap, beginning with seen.
  std::vector<std::int64_t> runs;
  // The period of the first state. Only a common shock needs it.
  std::int64_t first = 0;
  // The entry of Design::schedules that the paths follow, if there are any.
  int schedule = 0;
};

struct Design {
  std::vector<PathGroup> groups;
  // The share of each move's latent variance that its period has in common.
  double correlation = 0;
  // Each lists the regime of every move of a path, seen or hidden. Without
  // schedules, all moves are in regime 0.
  std::vector<std::vector<int>> schedules{};
  // For each state, the chance that a move into it ends the record of its path.
  // Empty if none does.
  std::vector<double> stop{};
};

}  // namespace ergodic
