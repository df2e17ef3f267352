#include "core/transport/somcot/somcot_theory.h"

#include <gtest/gtest.h>

#include "transport/examples.h"
#include "transport/somcot/naive_somcot.h"

namespace ergodic {
namespace {

ChainPair unconstrained(int n, int m, double gamma, Stream& stream) {
  ChainPair chains = examples::random_pair(n, m, 1, gamma, stream);
  chains.x = full_support(n);
  chains.y = full_support(m);
  return chains;
}

TEST(SomcotTheory, GivesThePublishedCheckValues) {
  const ChainPair chains{full_support(2), full_support(3),
                         examples::gaps({0, 1}, {0, 0.5, 1}), 0.9};
  const Move x_cycle[] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
  const Move y_cycle[] = {{0, 1}, {1, 2}, {2, 2}, {2, 0}, {0, 0}};
  for (const auto& [rounds, expected] :
       {std::pair(20, 0.4865508146), std::pair(6000, 0.4574840082)}) {
    std::vector<Move> x(rounds);
    std::vector<Move> y(rounds);
    for (int k = 0; k < rounds; ++k) {
      x[k] = x_cycle[k % 4];
      y[k] = y_cycle[k % 5];
    }
    TheoryState state(chains, rounds);
    EXPECT_NEAR(somcot_theory(chains, x, y, state).distance, expected, 1e-10);
  }
}

// The second half of the rounds lies past the horizon.
TEST(SomcotTheory, BothMethodsMatchTheWholeTable) {
  Stream stream(1, 0);
  const int rounds = 400;
  const ChainPair chains = unconstrained(5, 7, 0.6, stream);
  const auto x =
      examples::draws(examples::random_chain(5, 1, stream), 0.6, rounds, 2);
  const auto y =
      examples::draws(examples::random_chain(7, 1, stream), 0.6, rounds, 3);
  naive::Somcot oracle(5, 7, chains.cost, chains.gamma);
  double distance = 0;
  double weights = 0;
  examples::Rows sums(3, std::vector<double>(35, 0.0));
  for (int k = 0; k < rounds; ++k) {
    const int planned = std::max(k + 1, rounds / 2);
    const double weight = 1 / std::sqrt(planned);
    weights += weight;
    distance +=
        weight * oracle.round(x[k].from, x[k].to, y[k].from, y[k].to, planned);
    for (int s = 0; s < 35; ++s) {
      sums[0][s] += weight * oracle.from[s];
      sums[1][s] += weight * oracle.lambda_x[s];
      sums[2][s] += weight * oracle.lambda_y[s];
    }
  }
  for (const auto method :
       {MarginalMethod::kSupportLoop, MarginalMethod::kProducts}) {
    TheoryState state(chains, 0.5 * rounds);
    const SomcotResult result = somcot_theory(chains, x, y, state, method);
    EXPECT_NEAR(result.distance, distance / weights, 1e-12);
    for (int s = 0; s < 35; ++s) {
      EXPECT_NEAR(result.coupling[s], sums[0][s] / weights, 1e-12);
      EXPECT_NEAR(result.y_given_x[s], sums[1][s] / weights, 1e-12);
      EXPECT_NEAR(result.x_given_y[s], sums[2][s] / weights, 1e-12);
    }
  }
}

// With unit steps, a round moves each variable by its gradient.
TEST(SomcotTheory, StepsFollowFiniteDifferencesOfTheLagrangian) {
  Stream stream(2, 0);
  const int n = 3;
  const int m = 4;
  const ChainPair chains = unconstrained(n, m, 0.8, stream);
  SaddlePoint point(chains);
  for (auto* table :
       {&point.logs.x_moves, &point.logs.y_moves, &point.logs.from,
        &point.logs.to, &point.duals.x_moves, &point.duals.y_moves,
        &point.duals.from, &point.log_x_given_y, &point.log_y_given_x}) {
    for (double& value : *table) value = stream.normal();
  }
  const auto log_mu = [&](const SaddlePoint& at, int s, int t) {
    return at.logs.x_moves[s * n + t / m] + at.logs.y_moves[s * m + t % m] +
           at.logs.from[s] + at.logs.to[t];
  };
  naive::Somcot oracle(n, m, chains.cost, chains.gamma);
  for (int i = 0; i < 144; ++i)
    oracle.log_mu[i] = log_mu(point, i / 12, i % 12);
  oracle.log_x = point.log_y_given_x;
  oracle.log_y = point.log_x_given_y;
  oracle.alpha_x = point.duals.x_moves;
  oracle.alpha_y = point.duals.y_moves;
  oracle.v = point.duals.from;
  oracle.normalise();
  const auto slope = [&](double& variable) {
    const double kept = variable;
    variable = kept + 1e-4;
    const double above = oracle.lagrangian(1, 2, 3, 0);
    variable = kept - 1e-4;
    const double below = oracle.lagrangian(1, 2, 3, 0);
    variable = kept;
    return (above - below) / 2e-4;
  };

  SaddlePoint next = point;
  Distributions current(chains, MarginalMethod::kByDensity);
  current.find(point);
  theory_round(chains, {1, 1, 1, 1, 1, 1}, {1, 2}, {3, 0}, current, next);
  for (int i = 0; i < 144; ++i) {
    EXPECT_NEAR(oracle.log_mu[i] - log_mu(next, i / 12, i % 12),
                slope(oracle.mu[i]), 1e-9);
  }
  const auto expect_gradient = [&](const naive::Table& high,
                                   const naive::Table& low,
                                   naive::Table& variables) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
      EXPECT_NEAR(high[i] - low[i], slope(variables[i]), 1e-9);
    }
  };
  expect_gradient(point.log_y_given_x, next.log_y_given_x, oracle.lambda_x);
  expect_gradient(point.log_x_given_y, next.log_x_given_y, oracle.lambda_y);
  expect_gradient(next.duals.x_moves, point.duals.x_moves, oracle.alpha_x);
  expect_gradient(next.duals.y_moves, point.duals.y_moves, oracle.alpha_y);
  expect_gradient(next.duals.from, point.duals.from, oracle.v);
}

TEST(SomcotTheory, ProjectsTheDualsOntoTheirRadii) {
  Stream stream(3, 0);
  const ChainPair chains = unconstrained(3, 3, 0.5, stream);
  SaddlePoint point(chains);
  Distributions current(chains, MarginalMethod::kByDensity);
  current.find(point);
  theory_round(chains, {1, 1, 1, 1e9, 1e9, 1e9}, {0, 1}, {1, 2}, current,
               point);
  for (const double dual : point.duals.x_moves) EXPECT_EQ(std::abs(dual), 12);
  for (const double dual : point.duals.y_moves) EXPECT_EQ(std::abs(dual), 12);
  for (const double dual : point.duals.from) EXPECT_EQ(std::abs(dual), 4);
}

TEST(SomcotTheory, TheErrorBoundIsThatOfTheHelpPage) {
  // At gamma = 1/2, G = 31, B = 4 and A = 12. With one state each and delta =
  // 1/e, the bracket is 4 + 12 (2 + 2 + 4) = 100, and sqrt(2 / K) is 0.1.
  EXPECT_NEAR(theory_error_bound(1, 1, 0.5, 200, std::exp(-1)), 10, 1e-12);
  // With 4 and 9 states it is 31 * 2.677132 + 4 * 6 + 12 (2.964608 + 3.532230 +
  // 24 + 36 + 8) = 1000.953.
  EXPECT_NEAR(theory_error_bound(4, 9, 0.5, 2e6, std::exp(-4)), 1.000953, 1e-6);
}

}  // namespace
}  // namespace ergodic
