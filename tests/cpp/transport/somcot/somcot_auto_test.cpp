#include "core/transport/somcot/somcot_auto.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "core/transport/exact/exact.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

SomcotResult afresh(const ChainPair& chains, std::int64_t max_rounds = 1000) {
  AutoState state(chains);
  AutoSettings settings;
  settings.max_rounds = max_rounds;
  return somcot_auto(chains, state, settings);
}

double exact(const ChainPair& chains) {
  return solve_exact(chains).by_start[chains.start()];
}

TEST(SomcotAuto, SettlesOnChainsThatSplitForGood) {
  for (const double gamma : {0.5, 0.9, 0.9999}) {
    const SomcotResult result = afresh(examples::early_and_late_choice(gamma));
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.distance, gamma * gamma / 2, 1e-9);
  }
}

// The whole distance lies in pairs that the coupling seldom visits.
TEST(SomcotAuto, SettlesOnAlmostEqualChains) {
  const auto walk = [](double up) {
    examples::Rows rows(8, std::vector<double>(8, 0.0));
    for (int i = 0; i < 8; ++i) {
      rows[i][std::min(i + 1, 7)] = up + (i % 3 - 1) * (up - 0.5);
      rows[i][std::max(i - 1, 0)] = 0.5;
    }
    return examples::chain(rows);
  };
  const std::vector<double> ends{0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1};
  for (const double gamma : {0.9, 0.99}) {
    const ChainPair chains{walk(0.5), walk(0.51), examples::gaps(ends, ends),
                           gamma};
    const SomcotResult result = afresh(chains);
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.distance, exact(chains), 5e-4);
  }
}

TEST(SomcotAuto, FallsToTheExactDistanceFromAbove) {
  Stream stream(6, 0);
  for (const double density : {0.0, 0.3, 1.0}) {
    for (const double gamma : {0.3, 0.99}) {
      const ChainPair chains =
          examples::random_pair(8, 6, density, gamma, stream);
      const double distance = exact(chains);
      double last = 1;
      for (int rounds = 1; rounds <= 8; ++rounds) {
        const SomcotResult result = afresh(chains, rounds);
        EXPECT_LE(result.distance, last + 1e-9);
        EXPECT_GE(result.distance, distance - 1e-9);
        EXPECT_LE(result.distance, result.converged ? distance + 5e-4 : 1);
        last = result.distance;
      }
      EXPECT_TRUE(afresh(chains).converged);
    }
  }
}

TEST(SomcotAuto, GoesOnFromTheStateOfOtherChains) {
  Stream stream(7, 0);
  const ChainPair first = examples::random_pair(7, 7, 0.4, 0.95, stream);
  ChainPair second = first;
  second.x = examples::random_chain(7, 0.6, stream);
  AutoState state(first);
  const double rounds = somcot_auto(first, state).rounds;
  EXPECT_EQ(somcot_auto(first, state).rounds, rounds + 1);
  const SomcotResult result = somcot_auto(second, state);
  EXPECT_TRUE(result.converged);
  EXPECT_NEAR(result.distance, exact(second), 5e-4);
  state.duals.pop_back();
  EXPECT_THROW(somcot_auto(second, state), std::invalid_argument);
}

TEST(SomcotAuto, SaysWhenItRanOutOfRounds) {
  Stream stream(8, 0);
  const SomcotResult result =
      afresh(examples::random_pair(6, 6, 1, 0.99, stream), 1);
  EXPECT_FALSE(result.converged);
  EXPECT_EQ(result.rounds, 1);
}

}  // namespace
}  // namespace ergodic
