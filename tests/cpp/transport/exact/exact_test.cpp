#include "core/transport/exact/exact.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "transport/examples.h"

namespace ergodic {
namespace {

TEST(Exact, BracketsAClosedForm) {
  for (const double gamma : {0.01, 0.9, 0.9999}) {
    const ExactDistance exact =
        solve_exact(examples::early_and_late_choice(gamma));
    EXPECT_TRUE(exact.converged);
    EXPECT_LE(exact.by_start[0] - exact.below, gamma * gamma / 2);
    EXPECT_GE(exact.by_start[0] + exact.above, gamma * gamma / 2);
    EXPECT_LT(exact.below + exact.above, 1e-9);
  }
}

TEST(Exact, BoundsHoldWhenStoppedEarly) {
  Stream stream(7, 0);
  const ChainPair chains = examples::random_pair(9, 8, 0.5, 0.95, stream);
  const ExactDistance full = solve_exact(chains);
  for (const int sweeps : {1, 2}) {
    ExactSettings settings;
    settings.max_sweeps = sweeps;
    const ExactDistance early = solve_exact(chains, settings);
    EXPECT_FALSE(early.converged);
    for (int pair = 0; pair < chains.n_pairs(); ++pair) {
      EXPECT_LE(early.by_start[pair] - early.below, full.by_start[pair]);
      EXPECT_GE(early.by_start[pair] + early.above, full.by_start[pair]);
    }
  }
}

TEST(Exact, TheCouplingCostsTheDistance) {
  Stream stream(8, 0);
  for (const double density : {0.0, 0.2, 1.0}) {
    const ChainPair chains =
        examples::random_pair(23, 19, density, 0.999, stream);
    const ExactDistance exact = solve_exact(chains);
    EXPECT_TRUE(exact.converged);
    EXPECT_NEAR(std::inner_product(chains.cost.begin(), chains.cost.end(),
                                   exact.coupling.begin(), 0.0),
                exact.by_start[0], 1e-9);
  }
}

TEST(Exact, ThreadsChangeNothing) {
  Stream stream(9, 0);
  const ChainPair chains = examples::random_pair(20, 22, 0.95, 0.9, stream);
  const ExactDistance one = solve_exact(chains);
  const ExactDistance two = solve_exact(chains, {}, {2, {}});
  EXPECT_EQ(one.by_start, two.by_start);
  EXPECT_EQ(one.coupling, two.coupling);
}

TEST(Exact, CanBeInterrupted) {
  Stream stream(10, 0);
  const ChainPair chains = examples::random_pair(20, 20, 1, 0.9, stream);
  const Execution stopping{2, [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW(solve_exact(chains, {}, stopping), std::runtime_error);
}

}  // namespace
}  // namespace ergodic
