#include "core/transport/somcot/rounds.h"

#include <gtest/gtest.h>

#include "core/transport/somcot/iterates.h"
#include "transport/examples.h"
#include "transport/somcot/naive_somcot.h"

namespace ergodic::somcot {
namespace {

TEST(SomcotRounds, TheExponentialIsAccurateAndClipped) {
  for (int step = -2300; step <= 2300; step += 7) {
    const double x = step / 10.0;
    EXPECT_NEAR(clipped_exp(x)[0] / std::exp(x), 1, 5e-14);
  }
  EXPECT_EQ(clipped_exp(1e300)[1], clipped_exp(230)[1]);
  EXPECT_EQ(clipped_exp(-1e300)[2], clipped_exp(-230)[2]);
}

naive::Chain as_tables(const SparseRows& chain,
                       const std::vector<MoveWeights>& moves) {
  const int n = chain.n_states();
  naive::Chain tables{naive::Table(1L * n * n), naive::Table(1L * n * n)};
  for (int from = 0; from < n; ++from) {
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      tables.occupancy[from * n + chain.columns[cell]] = moves[cell].occupancy;
      tables.pull[from * n + chain.columns[cell]] = moves[cell].pull;
    }
  }
  return tables;
}

// Calls visit(s, t, mass) on each entry of mu.
template <typename Visit>
void each_mass(Saddle& saddle, const Visit& visit) {
  const ChainPair& chains = saddle.chains;
  for (int s = 0; s < chains.n_pairs(); ++s) {
    const int x = s / saddle.m();
    const int y = s % saddle.m();
    for (int i = chains.x.begin(x); i < chains.x.end(x); ++i) {
      for (int j = chains.y.begin(y); j < chains.y.end(y); ++j) {
        visit(s, chains.pair(chains.x.columns[i], chains.y.columns[j]),
              saddle.mass(i, y, j) / saddle.total);
      }
    }
  }
}

void expect_whole_table(const ChainPair& chains, Instructions instructions) {
  const int pairs = chains.n_pairs();
  Saddle saddle(chains, 0.1);
  saddle.instructions = instructions;
  start_independent(saddle, chains.x, chains.y, 0.1, {});
  Rounds rounds(saddle, 1);
  rounds.measure({});

  naive::Somcot oracle(saddle.n(), saddle.m(), chains.cost, chains.gamma);
  std::fill(oracle.mu.begin(), oracle.mu.end(), 0);
  each_mass(saddle, [&](int s, int t, double mass) {
    oracle.mu[s * pairs + t] = mass;
  });
  for (int s = 0; s < pairs; ++s) {
    const Pair& pair = saddle.pair(s / saddle.m(), s % saddle.m());
    oracle.start[s] = 0.9 * oracle.start[s] + 0.1 / pairs;
    oracle.lambda_x[s] = pair.y_given_x.value[saddle.lane(s % saddle.m())];
    oracle.lambda_y[s] = pair.x_given_y.value[saddle.lane(s % saddle.m())];
  }

  Steps steps = practical_steps(pairs, chains.gamma);
  steps.floor = 1e-200;
  rounds.run(25, [&](std::int64_t) { return steps; }, {});
  for (int round = 0; round < 25; ++round) {
    oracle.round(as_tables(chains.x, saddle.x_moves),
                 as_tables(chains.y, saddle.y_moves), steps);
  }
  each_mass(saddle, [&](int s, int t, double mass) {
    EXPECT_NEAR(mass / oracle.mu[s * pairs + t], 1, 1e-9);
  });
  take_means(saddle);
  each_mass(saddle, [&](int s, int t, double mass) {
    EXPECT_NEAR(25 * mass / oracle.mu_sum[s * pairs + t], 1, 1e-9);
  });
}

TEST(SomcotRounds, PracticalStepsMatchTheWholeTable) {
  Stream stream(1, 0);
  for (const double density : {0.2, 1.0}) {
    for (const int m : {1, 4, 9}) {
      const ChainPair chains =
          examples::random_pair(5, m, density, 0.9, stream);
      expect_whole_table(chains, Instructions::kPortable);
      expect_whole_table(chains, fastest_instructions());
    }
  }
}

// The value is from two other implementations, at these constants.
TEST(SomcotRounds, RestartsGiveTheCheckValue) {
  const ChainPair chains{examples::chain({{1, 1}, {1, 1}}),
                         examples::chain({{1, 1, 0}, {0, 0, 1}, {1, 0, 1}}),
                         examples::gaps({0, 1}, {0, 0.5, 1}), 0.9};
  Steps steps = practical_steps(6, 0.9);
  steps.eta = steps.eta_x = steps.eta_y = 4 * std::sqrt(0.1);
  steps.beta_x = steps.beta_y = 1 / (4 * steps.eta);
  steps.beta_flow = 1 / (8 * steps.eta);
  steps.least_flow_scale = 0;
  Saddle saddle(chains, 1e-6);
  start_independent(saddle, chains.x, chains.y, 1e-6, {});
  Rounds rounds(saddle, 1);
  for (const int count : {16, 8, 8, 16, 16}) {
    forget_rounds(saddle);
    rounds.measure({});
    rounds.run(count, [&](std::int64_t) { return steps; }, {});
    take_means(saddle);
  }
  double estimate = 0;
  each_mass(saddle, [&](int s, int, double mass) {
    estimate += mass * chains.cost[s];
  });
  EXPECT_NEAR(estimate, 0.2132405338, 2e-10);
}

TEST(SomcotRounds, TheDualsAreProjectedOntoTheirRadii) {
  Stream stream(3, 0);
  const ChainPair chains = examples::random_pair(3, 4, 1, 0.5, stream);
  Saddle saddle(chains, 0);
  start_independent(saddle, chains.x, chains.y, 1, {});
  for (MoveWeights& move : saddle.x_moves) move.occupancy = 0;
  for (MoveWeights& move : saddle.y_moves) move.occupancy = 1;
  Rounds rounds(saddle, 1);
  rounds.measure({});
  Steps steps;
  steps.beta_x = steps.beta_y = steps.beta_flow = 1e9;
  rounds.run(1, [&](std::int64_t) { return steps; }, {});
  for (const Dual& dual : saddle.x_duals) EXPECT_EQ(dual.value.sum(), -4 * 12);
  for (const Dual& dual : saddle.y_duals) EXPECT_EQ(dual.value.sum(), 4 * 12);
  EXPECT_EQ(saddle.pair(0, 0).flow.value[0], 4);
  EXPECT_EQ(saddle.pair(2, 3).flow.value[3], -4);
}

}  // namespace
}  // namespace ergodic::somcot
