#include "core/transport/exact/bootstrap.h"

#include <gtest/gtest.h>

#include "transport/examples.h"

namespace ergodic {
namespace {

// Each chain picks one of two absorbing states, the second with chance p, and
// only that state has a value. Two such chains are gamma |p - p'| apart.
SparseRows fork(double first, double second) {
  return examples::table({{0, first, second}, {0, 1, 0}, {0, 0, 1}});
}

InputPair forks(const ChainInput& y) {
  return {{Source::kTransitions, fork(2, 2), 0},
          y,
          examples::gaps({0, 0, 1}, {0, 0, 1}),
          0.5};
}

TEST(Bootstrap, RedrawsTheSampledChainBinomially) {
  // With k of 4 redrawn moves to the second state, the distance from p = 0 is
  // k / 8, and the drift from p = 1/2 is |k - 2| / 8.
  constexpr int kCount = 1600;
  std::vector<int> seen(5, 0);
  for (const DistanceReplicate& one : bootstrap_distance(
           forks({Source::kChain, fork(1, 0), 0}), {7, 0, kCount}, {})) {
    const double k = std::round(8 * one.distance);
    ASSERT_NEAR(one.distance, k / 8, 1e-6);
    ASSERT_NEAR(one.drift, std::abs(k - 2) / 8, 1e-6);
    ASSERT_EQ(one.noise, one.drift);
    ++seen.at(static_cast<std::size_t>(k));
  }
  const std::vector<double> expected{100, 400, 600, 400, 100};
  for (int k = 0; k <= 4; ++k) {
    EXPECT_NEAR(seen[k], expected[k], 4 * std::sqrt(expected[k]));
  }
}

TEST(Bootstrap, TheDriftBoundsTheChangeInTheDistance) {
  double noise = 0;
  for (const DistanceReplicate& one : bootstrap_distance(
           forks({Source::kTransitions, fork(9, 1), 0}), {7, 0, 200}, {})) {
    EXPECT_LE(std::abs(one.distance - 0.5 * (0.5 - 0.1)), one.drift + 1e-6);
    noise += one.noise;
  }
  EXPECT_GT(noise, 0);
}

TEST(Bootstrap, AReplicateDependsOnlyOnItsNumber) {
  const InputPair data = forks({Source::kTransitions, fork(70, 30), 0});
  const auto all = bootstrap_distance(data, {7, 0, 12}, {});
  const auto later = bootstrap_distance(data, {7, 5, 7}, {2, {}});
  const auto plain = bootstrap_distance(data, {7, 5, 7, true}, {});
  for (std::size_t i = 0; i < later.size(); ++i) {
    EXPECT_EQ(later[i].distance, all[5 + i].distance);
    EXPECT_EQ(later[i].noise, all[5 + i].noise);
    EXPECT_EQ(plain[i].distance, all[5 + i].distance);
    EXPECT_EQ(plain[i].drift, 0);
  }
}

}  // namespace
}  // namespace ergodic
