#include "core/transport/somcot/somcot_minibatch.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "core/transport/exact/exact.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

SomcotResult pass(const ChainPair& chains, int x_count, int y_count,
                  std::uint64_t key, MinibatchState& state) {
  return somcot_minibatch(
      chains, examples::draws(chains.x, chains.gamma, x_count, key),
      examples::draws(chains.y, chains.gamma, y_count, key + 1), state);
}

TEST(SomcotMinibatch, NearsTheDistanceOfChainsThatSplitForGood) {
  for (const double gamma : {0.5, 0.9, 0.99}) {
    const ChainPair chains = examples::early_and_late_choice(gamma);
    MinibatchState state(chains);
    EXPECT_NEAR(pass(chains, 100000, 100000, 1, state).distance,
                gamma * gamma / 2, 0.01);
  }
}

TEST(SomcotMinibatch, TakesUnequalPiecesOfTwoStreams) {
  Stream stream(3, 0);
  const ChainPair chains = examples::random_pair(5, 7, 0.5, 0.9, stream);
  MinibatchState state(chains);
  pass(chains, 20000, 500, 1, state);
  pass(chains, 0, 30000, 3, state);
  const SomcotResult result = pass(chains, 30000, 0, 5, state);
  const auto sum = [](const std::vector<double>& table) {
    return std::accumulate(table.begin(), table.end(), 0.0);
  };
  EXPECT_EQ(sum(state.x.counts), 50000);
  EXPECT_EQ(sum(state.y.counts), 30500);
  EXPECT_NEAR(sum(result.coupling), 1, 1e-12);
  EXPECT_NEAR(result.distance, solve_exact(chains).by_start[0], 0.01);
  state.y.to[0] = 7;
  EXPECT_THROW(pass(chains, 1, 1, 7, state), std::invalid_argument);
}

}  // namespace
}  // namespace ergodic
