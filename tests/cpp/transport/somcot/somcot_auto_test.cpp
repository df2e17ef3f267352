#include "core/transport/somcot/somcot_auto.h"

#include <gtest/gtest.h>

#include "core/transport/exact/exact.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

TEST(SomcotAuto, SettlesOnChainsThatSplitForGood) {
  for (const double gamma : {0.5, 0.9, 0.99}) {
    const SomcotResult result =
        somcot_auto(examples::early_and_late_choice(gamma));
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.distance, gamma * gamma / 2, 3e-3);
  }
}

// The whole distance lies in pairs that a long early step would bury.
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
    const SomcotResult result = somcot_auto(chains);
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.distance, solve_exact(chains).by_start[0], 1e-3);
  }
}

TEST(SomcotAuto, BothMethodsReachTheExactDistance) {
  Stream stream(6, 0);
  for (const double density : {0.0, 0.3, 1.0}) {
    const ChainPair chains = examples::random_pair(6, 8, density, 0.9, stream);
    for (const auto method :
         {MarginalMethod::kSupportLoop, MarginalMethod::kProducts}) {
      AutoSettings settings;
      settings.method = method;
      EXPECT_NEAR(somcot_auto(chains, settings).distance,
                  solve_exact(chains).by_start[0], 3e-3);
    }
  }
}

TEST(SomcotAuto, SaysWhenItRanOutOfRounds) {
  AutoSettings settings;
  settings.max_rounds = 777;
  const SomcotResult result =
      somcot_auto(examples::early_and_late_choice(0.99), settings);
  EXPECT_FALSE(result.converged);
  EXPECT_EQ(result.rounds, 777);
  EXPECT_EQ(result.trace.back().estimate, result.distance);
}

}  // namespace
}  // namespace ergodic
