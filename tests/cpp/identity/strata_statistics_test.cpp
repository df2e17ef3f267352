#include "core/identity/strata_statistics.h"

#include <gtest/gtest.h>

#include <cmath>

#include "model/count_distribution.h"

namespace ergodic {
namespace {

// Two ages of 100 people each expect 10 and 20 deaths, and have 8 and 30.
TEST(StrataStatistics, MatchesAHandCount) {
  const Model ages(rows_of({{0.9, 0.1}, {0, 1}, {0.8, 0.2}, {0, 1}}), 2, 2);
  const StrataStatistics statistics(ages, {{{0, 0, 1, 1}, 2}});
  Scores scores;
  StrataStatistics::Scratch scratch;
  statistics.score({92, 8, 5, 70, 30, 0}, scores, scratch);

  const auto term = [](double o, double e) { return 2 * o * std::log(o / e); };
  ASSERT_EQ(scores.parts.size(), 6U);
  EXPECT_NEAR(scores.parts[0], term(162, 170) + term(38, 30), 1e-10);
  EXPECT_NEAR(scores.parts[1], (term(38, 30) / 2 - 8) * 30 / 25, 1e-10);
  EXPECT_NEAR(scores.parts[2], 8.0 * 8 / (9 + 16), 1e-10);
  EXPECT_NEAR(scores.parts[3],
              term(92, 90) + term(8, 10) + term(70, 80) + term(30, 20), 1e-10);
  const double score = 10 - 8 * 16.0 / 25;
  EXPECT_NEAR(scores.parts[5], 2 * score * score / (9 * 16.0 / 25 + 1.0 / 3),
              1e-10);
  EXPECT_GT(scores.families[0][1], scores.families[0][0]);
  EXPECT_EQ(scores.parts[4], scores.families[0][1]);
}

}  // namespace
}  // namespace ergodic
