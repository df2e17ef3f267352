// Data as the likelihood and the simulator see them: the records of some units,
// and how each was made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ergodic {

// A loop over rows looks for an interrupt after this many.
constexpr std::size_t kRowsPerLook = 1 << 12;

// What is learnt of a unit at the end of a row.
enum class Sight : std::uint8_t {
  // Its record begins, or begins again after a gap. `record` is a row of the
  // initial distribution, and is taken as given.
  kStart,
  // It is in one of the states of `record`.
  kVisit,
  // It enters the state `record` at this very time.
  kEntry,
  // Nothing new: the row only ends a regime, or the follow-up.
  kPass,
  // Nothing, and the likelihood leaves the row out. The next sight is a start.
  kGap,
};

// A stretch of time under one regime, and the sight at its end.
struct Row {
  // In discrete time it is 1, or 0 for a first record.
  double lag = 0;
  int regime = 0;
  int record = 0;
  // The row of the plan that it belongs to.
  int planned = 0;
  Sight sight = Sight::kStart;
  // Would an entry to a timed state during the stretch have been recorded?
  bool watched = true;
};

// The rows from `begin` up to `end`, of which the first is a start.
struct Unit {
  std::size_t begin = 0;
  std::size_t end = 0;
  double weight = 1;
};

struct Panel {
  std::vector<Row> rows;
  std::vector<Unit> units;
};

// How units were to be observed, whatever they did. Of the records in `panel`,
// only the first of each unit is used.
struct Plan {
  Panel panel;
  // Empty, or for each unit the number of moves that it stands for. A table of
  // counts has such units, which make one visit each.
  std::vector<std::int64_t> copies;
  // Empty, or for each row a set of states, as a record, or -1. A visit reports
  // that set in place of any state in it.
  std::vector<int> censoring;
  // For each recorded state, the chance that a record ends on showing it.
  std::vector<double> stop;
};

}  // namespace ergodic
