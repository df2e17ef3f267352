#include "core/data/long_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace ergodic {
namespace {

// Rows in no order touch memory at random, so they are taken in blocks, whose
// cache lines are asked for before they are needed.
constexpr std::int64_t kBlock = 128;

// The share of a step by which a time may miss its period. It forgives the
// rounding of decimals such as 0.1.
constexpr double kStepTolerance = 1e-6;

// Rows `begin` to `begin + size` of a table, with zero-based units.
struct Block {
  std::int64_t begin = 0;
  std::int64_t size = 0;
  std::array<int, kBlock> unit = {};
  std::array<double, kBlock> time = {};
};

// Calls visit(block) for each block of rows, until it gives false. `records`
// has one entry for each unit.
template <typename Record, typename Visit>
void for_each_block(const int* units, const TimeColumn& times,
                    const std::vector<Record>& records, const Visit& visit) {
  const std::int64_t n_units = static_cast<std::int64_t>(records.size());
  Block block;
  for (; block.begin < times.n_rows; block.begin += kBlock) {
    block.size = std::min(kBlock, times.n_rows - block.begin);
    for (std::int64_t at = 0; at < block.size; ++at) {
      const int unit = units[block.begin + at];
      if (unit < 1 || unit > n_units) {
        throw std::invalid_argument("Unknown unit.");
      }
      block.unit[at] = unit - 1;
      __builtin_prefetch(&records[unit - 1]);
    }
    if (times.integers != nullptr) {
      std::copy_n(times.integers + block.begin, block.size, block.time.begin());
    } else {
      std::copy_n(times.doubles + block.begin, block.size, block.time.begin());
    }
    if (!visit(block)) return;
  }
}

// The position of `time` on `path`, or -1 if it is not on a multiple of `step`.
std::int64_t slot_of(const PathPlace& path, double time, double step) {
  const double steps =
      step == 1 ? time - path.first : (time - path.first) / step;
  const double shifted = steps + 0.5;
  if (!(shifted >= 0 && shifted < path.length)) return -1;
  const std::int64_t period = static_cast<std::int64_t>(shifted);
  const bool on_step =
      std::abs(steps - static_cast<double>(period)) <= kStepTolerance;
  return on_step ? path.begin + period : -1;
}

// Makes each zero of `codes` missing, and gives the number of their runs.
std::int64_t mark_gaps(int* codes, std::int64_t size, int missing) {
  std::int64_t gaps = 0;
  bool in_gap = false;
  for (std::int64_t at = 0; at < size; ++at) {
    if (codes[at] == 0 && !in_gap) ++gaps;
    in_gap = codes[at] == 0;
    if (in_gap) codes[at] = missing;
  }
  return gaps;
}

}  // namespace

TimeSurvey survey_times(const TimeColumn& times) {
  TimeSurvey survey;
  if (times.integers != nullptr) {
    int least = std::numeric_limits<int>::max();
    int most = std::numeric_limits<int>::min();
    for (std::int64_t row = 0; row < times.n_rows; ++row) {
      least = std::min(least, times.integers[row]);
      most = std::max(most, times.integers[row]);
    }
    survey.span = {static_cast<double>(least), static_cast<double>(most)};
    return survey;
  }
  for (std::int64_t row = 0; row < times.n_rows; ++row) {
    const double time = times.doubles[row];
    if (std::isnan(time)) return {TimeSpan(), false};
    survey.span = {std::min(survey.span.first, time),
                   std::max(survey.span.last, time)};
    if (survey.whole) survey.whole = time == std::floor(time);
  }
  return survey;
}

UnitSpans unit_spans(const int* units, const TimeColumn& times, int n_units,
                     double step) {
  std::vector<TimeSpan> spans(n_units);
  bool laid_out = true;
  int last_unit = -1;
  for_each_block(units, times, spans, [&](const Block& block) {
    for (std::int64_t at = 0; at < block.size; ++at) {
      TimeSpan& span = spans[block.unit[at]];
      const double time = block.time[at];
      if (laid_out) {
        laid_out = block.unit[at] > last_unit ||
                   (block.unit[at] == last_unit && time == span.last + step);
        last_unit = block.unit[at];
      }
      span = {std::min(span.first, time), std::max(span.last, time)};
    }
    return true;
  });
  return {std::move(spans), laid_out};
}

Placement place_states(const int* units, const TimeColumn& times,
                       const int* states, const std::vector<PathPlace>& paths,
                       double step, int missing, int* codes) {
  Placement placement;
  std::array<std::int64_t, kBlock> slots = {};
  for_each_block(units, times, paths, [&](const Block& block) {
    for (std::int64_t at = 0; at < block.size; ++at) {
      slots[at] = slot_of(paths[block.unit[at]], block.time[at], step);
      if (slots[at] >= 0) __builtin_prefetch(codes + slots[at], 1);
    }
    for (std::int64_t at = 0; at < block.size; ++at) {
      if (slots[at] < 0 || codes[slots[at]] != 0) {
        (slots[at] < 0 ? placement.off_step : placement.repeated) =
            block.begin + at + 1;
        return false;
      }
      codes[slots[at]] = states[block.begin + at];
    }
    return true;
  });
  const std::int64_t size =
      paths.empty()
          ? 0
          : paths.back().begin + static_cast<std::int64_t>(paths.back().length);
  if (size > times.n_rows) placement.gaps = mark_gaps(codes, size, missing);
  return placement;
}

std::int64_t first_reversal(const int* units, const TimeColumn& times) {
  const auto find = [&](const auto* time) -> std::int64_t {
    for (std::int64_t row = 1; row < times.n_rows; ++row) {
      if (time[row] < time[row - 1] && units[row] == units[row - 1]) {
        return row + 1;
      }
    }
    return 0;
  };
  return times.integers != nullptr ? find(times.integers) : find(times.doubles);
}

}  // namespace ergodic
