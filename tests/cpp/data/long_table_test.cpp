#include "core/data/long_table.h"

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

namespace ergodic {
namespace {

constexpr int kMissing = -1;

TimeColumn column(const std::vector<double>& times) {
  return {nullptr, times.data(), static_cast<std::int64_t>(times.size())};
}

TimeColumn column(const std::vector<int>& times) {
  return {times.data(), nullptr, static_cast<std::int64_t>(times.size())};
}

TEST(LongTable, SurveysTimes) {
  const TimeSurvey whole = survey_times(column(std::vector<int>{4, -2, 9}));
  EXPECT_EQ(whole.span.first, -2);
  EXPECT_EQ(whole.span.last, 9);
  EXPECT_TRUE(whole.whole);
  EXPECT_TRUE(survey_times(column(std::vector<double>{1, 3})).whole);
  EXPECT_FALSE(survey_times(column(std::vector<double>{1, 2.5, 3})).whole);
  EXPECT_TRUE(std::isinf(
      survey_times(column(std::vector<double>{1, std::nan(""), 3})).span.last));
}

TEST(LongTable, KnowsWhenRowsAreLaidOut) {
  const std::vector<int> units = {1, 1, 3, 3};
  const std::vector<int> times = {4, 6, 0, 2};
  const UnitSpans found = unit_spans(units.data(), column(times), 3, 2);
  EXPECT_TRUE(found.laid_out);
  EXPECT_EQ(found.spans[0].first, 4);
  EXPECT_GT(found.spans[1].first, found.spans[1].last);
  EXPECT_EQ(found.spans[2].last, 2);
  EXPECT_FALSE(unit_spans(units.data(), column(times), 3, 1).laid_out);
  EXPECT_THROW(unit_spans(units.data(), column(times), 2, 2),
               std::invalid_argument);
}

TEST(LongTable, PlacesRowsFromSeveralBlocksInAnyOrder) {
  // Two units take turns, backwards in time, and skip every tenth period.
  constexpr int kPeriods = 299;
  std::vector<int> units;
  std::vector<double> times;
  std::vector<int> states;
  std::vector<int> expected(std::size_t{2} * kPeriods, kMissing);
  for (int period = kPeriods - 1; period >= 0; --period) {
    for (int unit = 0; unit < 2 && period % 10 != 9; ++unit) {
      units.push_back(unit + 1);
      times.push_back(unit + 0.1 * period);
      states.push_back(1 + (period + unit) % 7);
      expected[unit * kPeriods + period] = states.back();
    }
  }
  std::vector<int> codes(expected.size());
  const Placement placed = place_states(
      units.data(), column(times), states.data(),
      {{0, kPeriods, 0}, {1, kPeriods, kPeriods}}, 0.1, kMissing, codes.data());
  EXPECT_EQ(codes, expected);
  EXPECT_EQ(placed.gaps, 58);
  EXPECT_EQ(placed.off_step + placed.repeated, 0);
}

TEST(LongTable, NamesTheRowAtFault) {
  const std::vector<int> ones = {1, 1, 1};
  const auto place = [&](const std::vector<double>& times) {
    std::vector<int> codes(3);
    return place_states(ones.data(), column(times), ones.data(), {{0, 3, 0}}, 2,
                        kMissing, codes.data());
  };
  EXPECT_EQ(place({0, 3, 4}).off_step, 2);
  EXPECT_EQ(place({0, 4, 4}).repeated, 3);

  const std::vector<int> units = {1, 1, 2, 2};
  EXPECT_EQ(first_reversal(units.data(), column(std::vector{5, 5, 1, 2})), 0);
  EXPECT_EQ(first_reversal(units.data(), column(std::vector{5, 6, 2, 1})), 4);
}

}  // namespace
}  // namespace ergodic
