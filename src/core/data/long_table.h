// Lays the rows of a long table out as paths, in two passes and without sorting
// them: each row's unit and time say where its state belongs.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace ergodic {

// A column of times, which are `integers` or else `doubles`. It owns neither.
struct TimeColumn {
  const int* integers = nullptr;
  const double* doubles = nullptr;
  std::int64_t n_rows = 0;
};

struct TimeSpan {
  double first = std::numeric_limits<double>::infinity();
  double last = -std::numeric_limits<double>::infinity();
};

struct TimeSurvey {
  TimeSpan span;
  // Is every time a whole number? NaN is not, and it leaves the span infinite.
  bool whole = true;
};

TimeSurvey survey_times(const TimeColumn& times);

// In all that follows, `units` has the unit of each row, numbered from 1. One
// out of range throws std::invalid_argument.

struct UnitSpans {
  // A unit without rows keeps the empty span.
  std::vector<TimeSpan> spans;
  // Are the rows sorted by unit, and exactly one step apart within each?
  bool laid_out = true;
};

UnitSpans unit_spans(const int* units, const TimeColumn& times, int n_units,
                     double step);

// Where a unit's path lies among the codes, and the time at which it starts.
struct PathPlace {
  double first;
  double length;
  std::int64_t begin;
};

// Rows are numbered from 1 here, so that 0 means none.
struct Placement {
  // The runs of periods that have no row.
  std::int64_t gaps = 0;
  // The row that stopped the work: its time is not a whole number of steps into
  // its path, or an earlier row has filled its period.
  std::int64_t off_step = 0;
  std::int64_t repeated = 0;
};

// Puts each row's entry of `states`, never 0, into its period among `codes`,
// which must hold zeros. A period without a row becomes `missing`.
Placement place_states(const int* units, const TimeColumn& times,
                       const int* states, const std::vector<PathPlace>& paths,
                       double step, int missing, int* codes);

// The first row, from 1, whose time is before that of the row above in the same
// unit. 0 if there is none.
std::int64_t first_reversal(const int* units, const TimeColumn& times);

}  // namespace ergodic
