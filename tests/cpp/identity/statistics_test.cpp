#include "core/identity/statistics.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/identity/calibration.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

// One state is left 20 times in each of two regimes. It expects 10 and 16
// stays, and makes 14 and 15.
const Model kTwoRegimes(rows_of({{0.5, 0.5}, {0, 1}, {0.8, 0.2}, {0, 1}}), 2,
                        2);
const CellCounts kCounts{14, 6, 3, 15, 5, 0};

TEST(Statistics, SumsTheClassicalStatisticsOverContexts) {
  const Scores scores = score_counts(kTwoRegimes, kCounts);
  EXPECT_NEAR(scores.parts[kPearson], 1.6 + 1.6 + 1.0 / 16 + 0.25, 1e-12);
  const double first = 14 * std::log(1.4) + 6 * std::log(0.6);
  const double second = 15 * std::log(15.0 / 16) + 5 * std::log(1.25);
  EXPECT_NEAR(scores.parts[kG], 2 * (first + second), 1e-12);
  EXPECT_NEAR(scores.parts[kCellMax], first, 1e-12);
}

TEST(Statistics, PoolsObservedAgainstExpectedOverRegimes) {
  const Scores scores = score_counts(kTwoRegimes, kCounts);
  const double variance = 20 * 0.25 + 20 * 0.16;
  EXPECT_NEAR(scores.parts[kDiagonal], 9 / variance, 1e-12);
  EXPECT_NEAR(scores.parts[kDrift], 9 / variance, 1e-12);
  EXPECT_NEAR(scores.parts[kInflowMax], 9 / (1 + variance), 1e-12);
  EXPECT_GT(scores.families[0][0], 0);
  EXPECT_EQ(scores.families[0][1], 0);
}

// The row statistic is standardised by its exact mean and variance.
TEST(Statistics, StandardisesTheRowStatistic) {
  const Model chain(rows_of({{0.6, 0.3, 0.1}, {1, 0, 0}, {1, 0, 0}}));
  double mean = 0;
  double square = 0;
  for (const auto& [counts, chance] :
       count_distribution(chain.rows(), {{0, 6, {1}}})) {
    const double z =
        score_counts(chain, counts).parts[kRowSum] / std::sqrt(2.0);
    mean += chance * z;
    square += chance * z * z;
  }
  EXPECT_NEAR(mean, 0, 1e-12);
  EXPECT_NEAR(square, 1, 1e-12);
}

}  // namespace
}  // namespace ergodic
