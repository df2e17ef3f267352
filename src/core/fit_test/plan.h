// What a test of fit works on: the plan by which units were observed, a sample
// of moves under that plan, and what a fit expects of each move.
#pragma once

#include <cstdint>
#include <vector>

#include "core/random/stream.h"

namespace ergodic {

// One step, or the interval between two visits.
struct PlannedMove {
  int unit = 0;
  // Each group has a chain of its own.
  int group = 0;
  // A move in a gap happens, but is not recorded.
  bool seen = true;
  // When it begins, since the unit's entry, and how long it lasts.
  double time = 0;
  double lag = 1;
};

// `n` units that begin with the history `start`, and own the planned moves from
// `begin` up to `end`. Only units of one step may have n > 1.
struct PlannedUnit {
  int start = 0;
  int begin = 0;
  int end = 0;
  std::int64_t n = 1;
};

// `weight` moves from a history to a state, within the move `planned` of a
// plan. An exactly dated move has a `time` and a `lag` of its own.
struct Observation {
  int planned = 0;
  int from = 0;
  int to = 0;
  double time = 0;
  double lag = 1;
  double weight = 1;
};

// In the order of the plan.
using Sample = std::vector<Observation>;

struct Plan {
  std::vector<PlannedUnit> units;
  std::vector<PlannedMove> moves;
  // For each state, the chance that a move into it ends the record. It is 1 for
  // an absorbing state.
  std::vector<double> stop;

  bool stops_at(int state, Stream& stream) const {
    return stop[state] > 0 && stream.uniform() < stop[state];
  }
  // Is `later` the step of the same unit that comes straight after `earlier`?
  bool follows(const Observation& earlier, const Observation& later) const {
    return later.planned == earlier.planned + 1 && same_unit(earlier, later);
  }
  bool same_unit(const Observation& a, const Observation& b) const {
    return moves[a.planned].unit == moves[b.planned].unit;
  }
};

// What a fit says of one observation.
struct Forecast {
  // The expected count in each cell of the row `from` of the family's moves().
  const double* expected = nullptr;
  // The cell that was observed, or -1 if the observation is only time at risk.
  int cell = -1;
  // The first derivative of its log-likelihood in the log of a common speed of
  // all moves, and minus the second.
  double score = 0;
  double information = 0;
  // Does it end at an exactly dated jump?
  bool dated = false;
};

}  // namespace ergodic
