// The loops of some paths, which a reversible chain travels either way alike.
//
// A loop is a stretch of a path from one visit to a state up to the next. By
// Kolmogorov's criterion, reversing it leaves the path's probability unchanged.
// The paths are cut in a way that no such reversal can alter. So, given the
// loops, their directions are independent tosses of a fair coin.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/rearrange/runs.h"

namespace ergodic {

// Two different states, between which some loop moves.
struct StatePair {
  int low;
  int high;
  // The moves between them, in both directions and all loops.
  double moves = 0;
};

// The loops that have the same net flows, or the opposite ones.
struct LoopKind {
  // The index of a pair, and its moves from low to high less those back. None
  // is zero, and the first is positive.
  std::vector<std::pair<int, int>> flows;
  std::int64_t n_loops = 0;
  // Those that ran as `flows` says.
  std::int64_t n_forward = 0;
};

struct Loops {
  std::vector<StatePair> pairs;
  // A loop that retraces its steps has no net flow, and is of no kind.
  std::vector<LoopKind> kinds;
};

// Each run without a gap is cut at the state that it enters most often, or the
// lowest of several. What is left at its two ends is cut likewise. Stays are
// ignored. The cost is that of sorting the moves.
Loops find_loops(const CodedPaths& paths);

}  // namespace ergodic
