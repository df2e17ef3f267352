#include "core/rearrange/fixed_margins.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/rearrange/without_replacement.h"
#include "fit.h"

namespace ergodic {
namespace {

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

TEST(WithoutReplacement, DrawsFollowTheHypergeometricDistribution) {
  const std::vector<std::array<int, 3>> urns{
      {12, 30, 17},    {1, 1, 1},          {3, 5000, 4000},    {900, 4, 700},
      {400, 700, 500}, {9000, 90000, 800}, {5000, 6000, 5500}, {150, 150, 150}};
  Stream stream(1, 0);
  for (const auto [good, bad, n] : urns) {
    std::map<std::int64_t, double> chances;
    for (int k = std::max(n - bad, 0); k <= std::min(n, good); ++k) {
      chances[k] = std::exp(log_choose(good, k) + log_choose(bad, n - k) -
                            log_choose(good + bad, n));
    }
    std::map<std::int64_t, double> seen;
    for (int i = 0; i < 100000; ++i) {
      ++seen[draw_hypergeometric(stream, good, bad, n)];
    }
    EXPECT_LT(misfit(chances, seen), 3.5) << good << " " << bad << " " << n;
  }
}

TEST(WithoutReplacement, AShuffleGivesEveryOrderAlike) {
  std::vector<int> order(6);
  std::iota(order.begin(), order.end(), 0);
  std::map<std::vector<int>, double> chances;
  do {
    chances[order] = 1.0 / 720;
  } while (std::next_permutation(order.begin(), order.end()));
  std::map<std::vector<int>, double> seen;
  Stream stream(3, 0);
  for (int i = 0; i < 50000; ++i) {
    std::iota(order.begin(), order.end(), 0);
    shuffle_all(stream, order.data(), 6);
    ++seen[order];
  }
  EXPECT_LT(misfit(chances, seen), 3.5);
}

TEST(WithoutReplacement, AShuffleOfManyLeavesNoTraceOfTheirOrder) {
  constexpr int kSize = 3000;
  std::map<int, double> chances;
  for (int cell = 0; cell < 100; ++cell) chances[cell] = 0.01;
  std::map<int, double> seen;
  std::vector<int> order(kSize);
  Stream stream(4, 0);
  for (int i = 0; i < 30; ++i) {
    std::iota(order.begin(), order.end(), 0);
    shuffle_all(stream, order.data(), kSize);
    for (int at = 0; at < kSize; ++at) ++seen[at / 300 * 10 + order[at] / 300];
  }
  EXPECT_LT(misfit(chances, seen), 3);
}

// Scale 1 deals single moves, and the others draw on counts.
TEST(FixedMargins, TablesHaveTheirMarginsAndMomentsAtEveryScale) {
  for (const std::int64_t scale : {1L, 1000L, 100000000000L}) {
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
