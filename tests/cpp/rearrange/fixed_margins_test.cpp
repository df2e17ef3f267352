#include "core/rearrange/fixed_margins.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/rearrange/without_replacement.h"

namespace ergodic {
namespace {

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

TEST(WithoutReplacement, DrawsFollowTheHypergeometricDistribution) {
  constexpr int kDraws = 100000;
  Stream stream(1, 0);
  std::vector<double> seen(13);
  for (int i = 0; i < kDraws; ++i) {
    ++seen.at(draw_hypergeometric(stream, 12, 30, 17));
  }
  for (int k = 0; k <= 12; ++k) {
    const double expected =
        kDraws * std::exp(log_choose(12, k) + log_choose(30, 17 - k) -
                          log_choose(42, 17));
    EXPECT_NEAR(seen[k], expected, 4 * std::sqrt(expected) + 1) << k;
  }
}

// Scale 1 deals single moves, and the others draw on counts.
TEST(FixedMargins, TablesHaveTheirMarginsAndMomentsAtEveryScale) {
  for (const std::int64_t scale : {1LL, 1000LL, 100000000000LL}) {
    const FixedMargins margins{
        {{0, 3}, {0, 1, 2}, {5 * scale, 9 * scale, 6 * scale}},
        {{0, 2}, {0, 3}, {8 * scale, 12 * scale}},
        {0, 0, 0, 0, 0, 7}};
    const TableDraw draw = margin_draw(margins);
    const double n = 20.0 * static_cast<double>(scale);
    const double variance = n * n / (n - 1) * 0.45 * 0.55 * 0.4 * 0.6;
    constexpr int kDraws = 20000;
    double sum = 0;
    double squares = 0;
    Stream stream(2, 0);
    for (int i = 0; i < kDraws; ++i) {
      TableCounts counts(6);
      draw(stream, counts, Worker());
      ASSERT_EQ(counts[0] + counts[1] + counts[2], 8 * scale);
      ASSERT_EQ(counts[2] + counts[5], 6 * scale + 7);
      const double z = (static_cast<double>(counts[1]) - n * 0.45 * 0.4) /
                       std::sqrt(variance);
      sum += z;
      squares += z * z;
    }
    EXPECT_NEAR(sum / kDraws, 0, 0.03);
    EXPECT_NEAR(squares / kDraws, 1, 0.04);
  }
}

}  // namespace
}  // namespace ergodic
