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
  // Where their moves begin in Design::schedule, if there is one.
  std::int64_t schedule = 0;
};

// The regime of one move, and whether the data would show the move.
struct ScheduledMove {
  int regime = 0;
  bool seen = true;
};

struct Design {
  std::vector<PathGroup> groups;
  // The share of each move's latent variance that its period has in common.
  double correlation = 0;
  // Without a schedule all moves are in regime 0, and only gaps hide them.
  std::vector<ScheduledMove> schedule{};
  // For each state, the chance that a move into it ends the record of its path.
  // Empty if none does.
  std::vector<double> stop{};
};

}  // namespace ergodic
