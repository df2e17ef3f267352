#include "core/transport/somcot/somcot.h"

#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>

#include "core/transport/exact/exact.h"
#include "transport/examples.h"
#include "transport/somcot/naive_somcot.h"

namespace ergodic::somcot {
namespace {

ChainInput count(int n_states, const std::vector<Move>& moves) {
  examples::Rows counts(n_states, std::vector<double>(n_states));
  for (const Move move : moves) ++counts[move.from][move.to];
  return {Source::kOccupancy, examples::table(counts), 0};
}

// The samples `moves`, of which those from `first` up to `last` are new.
Side side(int n_states, const std::vector<Move>& moves, int first, int last) {
  const auto next = std::make_shared<int>(first);
  const auto take = [moves, next](int wanted) {
    *next += wanted;
    return std::vector<Move>(moves.begin() + *next - wanted,
                             moves.begin() + *next);
  };
  return {count(n_states, {moves.begin(), moves.begin() + first}),
          {last - first, take}};
}

void expect_settled(const Result& result, double exact) {
  const TracePoint last = result.trace.back();
  EXPECT_TRUE(result.settled);
  EXPECT_LE(last.bounds.lower, exact + 1e-10);
  EXPECT_GE(last.bounds.upper, exact - 1e-10);
  EXPECT_LE(last.bounds.upper - last.bounds.lower, 0.002);
  EXPECT_NEAR(last.estimate, exact, 0.002);
}

Result settle(const ChainPair& chains, const Execution& execution = {}) {
  Iterates iterates;
  return solve(chains, {}, {}, {}, iterates, execution);
}

TEST(Somcot, SettlesOnTheExactDistance) {
  Stream stream(1, 0);
  for (const double gamma : {1e-300, 0.9, 0.99}) {
    expect_settled(settle(examples::early_and_late_choice(gamma)),
                   gamma * gamma / 2);
    for (const double density : {0.0, 0.2, 1.0}) {
      const ChainPair chains =
          examples::random_pair(4, 6, density, gamma, stream);
      expect_settled(settle(chains), solve_exact(chains).by_start[0]);
    }
  }
}

// Most pairs are out of reach, and lie on cycles of their own.
TEST(Somcot, SettlesOnTwoCopiesOfACycle) {
  Stream stream(2, 0);
  const SparseRows cycle = examples::random_chain(5, 0, stream);
  const std::vector<double> values{0, 0.25, 0.5, 0.75, 1};
  expect_settled(settle({cycle, cycle, examples::gaps(values, values), 0.99}),
                 0);
}

TEST(Somcot, ThreadsDoNotChangeTheResult) {
  Stream stream(3, 0);
  const ChainPair chains = examples::random_pair(14, 18, 0.9, 0.3, stream);
  ASSERT_GT(Saddle(chains, 0).n_parts(), 2);
  const Result one = settle(chains);
  for (const int threads : {2, 3}) {
    const Result more = settle(chains, {threads, {}});
    EXPECT_EQ(more.coupling, one.coupling);
    EXPECT_EQ(more.trace.back().bounds.lower, one.trace.back().bounds.lower);
    EXPECT_EQ(more.trace.back().bounds.upper, one.trace.back().bounds.upper);
  }
  int polls = 0;
  const auto interrupt = [&](double) {
    if (++polls == 100) throw std::runtime_error("stop");
  };
  EXPECT_THROW(settle(chains, {2, interrupt}), std::runtime_error);
}

// The first call sees few of the moves, so the later ones add states and moves.
TEST(Somcot, UpdatesSettleOnTheChainsFittedToAllTheSamples) {
  Stream stream(4, 0);
  const ChainPair truth = examples::random_pair(5, 6, 0.4, 0.8, stream);
  const std::vector<Move> x = examples::draws(truth.x, 0.8, 3000, 1);
  const std::vector<Move> y = examples::draws(truth.y, 0.8, 3000, 2);
  for (const Rule rule : {Rule::kAuto, Rule::kMinibatch}) {
    Iterates iterates;
    int first = 0;
    for (const int last : {8, 40, 2900, 3000}) {
      ChainPair fitted = truth;
      fitted.x = estimate_chain(count(5, {x.begin(), x.begin() + last}), 0.8);
      fitted.y = estimate_chain(count(6, {y.begin(), y.begin() + last}), 0.8);
      expect_settled(solve(fitted, side(5, x, first, last),
                           side(6, y, first, last), {rule}, iterates),
                     solve_exact(fitted).by_start[0]);
      first = last;
    }
  }
}

TEST(SomcotTheory, GivesTheCheckValues) {
  const ChainPair chains{examples::chain({{1, 1}, {1, 1}}),
                         examples::chain({{1, 1, 0}, {0, 0, 1}, {1, 0, 1}}),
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
    Iterates iterates;
    const Result result =
        solve(chains, side(2, x, 0, rounds), side(3, y, 0, rounds),
              {Rule::kTheory}, iterates);
    EXPECT_NEAR(result.trace.back().estimate, expected, 1e-10);
  }
}

naive::Chain one_sample(int n_states, Move move) {
  naive::Table seen(1L * n_states * n_states);
  seen[move.from * n_states + move.to] = 1;
  return {seen, seen};
}

// The second call lies past the horizon.
TEST(SomcotTheory, TwoCallsMatchTheWholeTable) {
  Stream stream(5, 0);
  const ChainPair chains = examples::random_pair(5, 7, 0.5, 0.6, stream);
  const std::vector<Move> x = examples::draws(chains.x, 0.6, 400, 2);
  const std::vector<Move> y = examples::draws(chains.y, 0.6, 400, 3);
  naive::Somcot oracle(5, 7, chains.cost, chains.gamma);
  double weights = 0;
  examples::Rows sums(3, std::vector<double>(35, 0.0));
  for (int k = 0; k < 400; ++k) {
    const int planned = std::max(k + 1, 200);
    const double weight = 1 / std::sqrt(planned);
    weights += weight;
    for (int s = 0; s < 35; ++s) {
      sums[1][s] += weight * oracle.lambda_x[s];
      sums[2][s] += weight * oracle.lambda_y[s];
    }
    oracle.round(one_sample(5, x[k]), one_sample(7, y[k]),
                 theory_steps(5, 7, 0.6, planned, 1));
    for (int s = 0; s < 35; ++s) sums[0][s] += weight * oracle.from[s];
  }
  Iterates iterates;
  solve(chains, side(5, x, 0, 200), side(7, y, 0, 200), {Rule::kTheory},
        iterates);
  const Result result = solve(chains, side(5, x, 200, 400),
                              side(7, y, 200, 400), {Rule::kTheory}, iterates);
  for (int s = 0; s < 35; ++s) {
    EXPECT_NEAR(result.coupling[s], sums[0][s] / weights, 1e-12);
    EXPECT_NEAR(result.y_given_x[s], sums[1][s] / weights, 1e-12);
    EXPECT_NEAR(result.x_given_y[s], sums[2][s] / weights, 1e-12);
  }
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
}  // namespace ergodic::somcot
