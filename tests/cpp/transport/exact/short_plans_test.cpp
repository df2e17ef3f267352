#include "core/transport/exact/short_plans.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/transport/exact/exact.h"
#include "core/transport/exact/pair_plans.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

enum class Chances { kRandom, kTied, kTiny };

// Rows have `longest` moves, or down to half as many.
SparseRows short_chain(int n, int longest, Chances chances, Stream& stream) {
  examples::Rows rows(n, std::vector<double>(n, 0.0));
  for (std::vector<double>& row : rows) {
    const int moves = stream.uniform() < 0.8 ? longest : (longest + 1) / 2;
    for (int placed = 0; placed < moves;) {
      double& chance = row[static_cast<int>(n * stream.uniform())];
      if (chance > 0) continue;
      chance = chances == Chances::kTied ? 1 : stream.uniform() + 1e-3;
      if (chances == Chances::kTiny) chance = std::pow(chance, 40);
      ++placed;
    }
  }
  return examples::chain(rows);
}

ChainPair short_pair(int n, int m, int longest, Chances chances, double gamma,
                     Stream& stream) {
  ChainPair chains{short_chain(n, longest, chances, stream),
                   short_chain(m, longest, chances, stream),
                   std::vector<double>(static_cast<std::size_t>(n) * m), gamma};
  for (double& cost : chains.cost) cost = stream.uniform();
  return chains;
}

constexpr Chances kAllChances[] = {Chances::kRandom, Chances::kTied,
                                   Chances::kTiny};

TEST(ShortPlans, CostWhatTheTreeSimplexFindsWithEitherKernel) {
  Stream stream(1, 0);
  for (int longest = 1; longest <= 8; ++longest) {
    for (const Chances chances : kAllChances) {
      const ChainPair chains = short_pair(9, 57, longest, chances, 0.9, stream);
      const std::unique_ptr<Policy> fast = short_plans(chains);
      const auto portable = short_plans(chains, Instructions::kPortable);
      ASSERT_TRUE(fast && portable);
      PairPlans trees(chains);
      std::vector<double> values(chains.n_pairs());
      std::vector<double> first(values), second(values), truth(values);
      for (const double levels : {2.0, 1e15, 5.0, 1e15}) {
        for (double& value : values) {
          value = std::round(levels * stream.uniform()) / levels;
        }
        fast->improve(values, {}, first);
        portable->improve(values, {}, second);
        trees.improve(values, {}, truth);
        for (int pair = 0; pair < chains.n_pairs(); ++pair) {
          ASSERT_NEAR(first[pair], truth[pair], 1.2e-14) << longest;
          ASSERT_NEAR(second[pair], truth[pair], 1.2e-14) << longest;
        }
        EXPECT_FALSE(fast->improve(values, {}, first));
      }
    }
  }
}

TEST(ShortPlans, LeaveLongRowsToTheTrees) {
  Stream stream(2, 0);
  EXPECT_FALSE(short_plans(short_pair(9, 9, 9, Chances::kTied, 0.9, stream)));
}

TEST(ShortPlans, ReachTheFixedPointOfTheTreeSimplexAtAnyDiscount) {
  Stream stream(3, 0);
  for (const double gamma : {0.1, 0.9, 0.999, 0.99999}) {
    for (const int longest : {1, 2, 4, 7}) {
      for (const Chances chances : kAllChances) {
        const ChainPair chains =
            short_pair(20, 21, longest, chances, gamma, stream);
        ExactDistance exact = solve_exact(chains);
        EXPECT_TRUE(exact.converged) << gamma << " " << longest;
        EXPECT_LT(exact.sweeps, 30);
        std::vector<double> next(chains.n_pairs());
        PairPlans(chains).improve(exact.by_start, {}, next);
        for (int pair = 0; pair < chains.n_pairs(); ++pair) {
          ASSERT_NEAR((1 - gamma) * chains.cost[pair] + gamma * next[pair],
                      exact.by_start[pair], 1e-10 * (1 - gamma) + 1e-13);
        }
        EXPECT_NEAR(std::inner_product(chains.cost.begin(), chains.cost.end(),
                                       exact.coupling.begin(), 0.0),
                    exact.by_start[0], 1e-8);
      }
    }
  }
}

TEST(ShortPlans, ThreadsChangeNothing) {
  Stream stream(4, 0);
  const ChainPair chains = short_pair(70, 70, 4, Chances::kTied, 0.9, stream);
  const ExactDistance one = solve_exact(chains);
  const ExactDistance two = solve_exact(chains, {}, {2, {}});
  EXPECT_EQ(one.by_start, two.by_start);
  EXPECT_EQ(one.coupling, two.coupling);
}

// Both policies are tried, on moves that have a chance and on some that do not.
TEST(Gradient, MatchesDifferences) {
  Stream stream(5, 0);
  for (const int n : {8, 21}) {
    for (const int longest : {2, 4, 8}) {
      const ChainPair chains =
          short_pair(n, n + 1, longest, Chances::kRandom, 0.8, stream);
      ExactSettings settings;
      settings.tolerance = 0;
      settings.gradient = {true, true};
      const ExactDistance exact = solve_exact(chains, settings);
      settings.gradient = {};
      for (const bool in_x : {true, false}) {
        ChainPair moved = chains;
        SparseRows& chain = in_x ? moved.x : moved.y;
        const std::vector<double>& slopes =
            in_x ? exact.gradient.x : exact.gradient.y;
        const int size = chain.n_states();
        constexpr double kStep = 1e-7;
        examples::Rows rows(size, std::vector<double>(size, 0.0));
        double predicted = 0;
        for (int from = 0; from < size; ++from) {
          for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
            rows[from][chain.columns[cell]] = chain.values[cell];
          }
          const int loses = chain.columns[chain.begin(from)];
          const int gains = static_cast<int>(size * stream.uniform());
          rows[from][loses] -= kStep;
          rows[from][gains] += kStep;
          predicted +=
              slopes[from * size + gains] - slopes[from * size + loses];
        }
        chain = examples::table(rows);
        EXPECT_NEAR(
            (solve_exact(moved, settings).by_start[0] - exact.by_start[0]) /
                kStep,
            predicted, 1e-5)
            << n << " " << longest;
      }
    }
  }
}

}  // namespace
}  // namespace ergodic
