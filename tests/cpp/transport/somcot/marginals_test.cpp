#include "core/transport/somcot/marginals.h"

#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>

#include "transport/examples.h"
#include "transport/somcot/naive_somcot.h"

namespace ergodic {
namespace {

naive::Somcot whole_table(const ChainPair& chains, const CouplingTables& logs) {
  const int m = chains.y.n_states();
  naive::Somcot oracle(chains.x.n_states(), m, chains.cost, chains.gamma);
  for (int s = 0; s < oracle.pairs; ++s) {
    const int x = s / m;
    const int y = s % m;
    for (int t = 0; t < oracle.pairs; ++t) {
      const int i = chains.x.find(x, t / m) - chains.x.begin(x);
      const int j = chains.y.find(y, t % m) - chains.y.begin(y);
      oracle.log_mu[s * oracle.pairs + t] =
          i < 0 || j < 0 ? -std::numeric_limits<double>::infinity()
                         : logs.x_moves[x_moves_at(chains, x, y) + i] +
                               logs.y_moves[y_moves_at(chains, x, y) + j] +
                               logs.from[s] + logs.to[t];
    }
  }
  oracle.normalise();
  oracle.sum_marginals();
  return oracle;
}

void expect_marginals(const ChainPair& chains, const CouplingTables& found,
                      const naive::Somcot& oracle) {
  for (int s = 0; s < oracle.pairs; ++s) {
    const int x = s / oracle.m;
    const int y = s % oracle.m;
    EXPECT_NEAR(found.from[s], oracle.from[s], 1e-11);
    EXPECT_NEAR(found.to[s], oracle.to[s], 1e-11);
    for (int i = 0; i < chains.x.size(x); ++i) {
      const int to = chains.x.columns[chains.x.begin(x) + i];
      EXPECT_NEAR(found.x_moves[x_moves_at(chains, x, y) + i],
                  oracle.x_moves[s * oracle.n + to], 1e-11);
    }
    for (int j = 0; j < chains.y.size(y); ++j) {
      const int to = chains.y.columns[chains.y.begin(y) + j];
      EXPECT_NEAR(found.y_moves[y_moves_at(chains, x, y) + j],
                  oracle.y_moves[s * oracle.m + to], 1e-11);
    }
  }
}

// A wide spread makes the products underflow for some pairs or for all. Each
// pair's own term cancels its largest, so that every pair keeps some mass.
TEST(Marginals, MatchTheWholeTableAtAnyDensityAndRange) {
  Stream stream(4, 0);
  for (const double density : {0.1, 0.6, 1.0}) {
    for (const double spread : {1.0, 150.0, 2000.0}) {
      const ChainPair chains =
          examples::random_pair(9, 11, density, 0.9, stream);
      CouplingTables logs(chains);
      for (auto* table : {&logs.x_moves, &logs.y_moves, &logs.to}) {
        for (double& value : *table) value = spread * stream.normal();
      }
      const naive::Table raw = whole_table(chains, logs).log_mu;
      for (std::size_t s = 0; s < 99; ++s) {
        logs.from[s] = (s < 20 ? -50 : 0) + stream.normal() -
                       *std::max_element(&raw[s * 99], &raw[s * 99] + 99);
      }
      const naive::Somcot oracle = whole_table(chains, logs);
      for (const auto method :
           {MarginalMethod::kSupportLoop, MarginalMethod::kProducts}) {
        for (const auto instructions :
             {Instructions::kPortable, fastest_instructions()}) {
          MarginalFinder finder(chains, method, instructions);
          CouplingTables found(chains);
          finder.find(CouplingTables(chains), found);
          // After a round of underflow, the products are no longer tried.
          for (int round = 0; round < 2; ++round) {
            finder.find(logs, found);
            expect_marginals(chains, found, oracle);
          }
        }
      }
    }
  }
}

TEST(Marginals, ALongRoundCanBeInterrupted) {
  Stream stream(6, 0);
  const ChainPair chains = examples::random_pair(40, 40, 1, 0.9, stream);
  MarginalFinder finder(chains, MarginalMethod::kByDensity);
  CouplingTables found(chains);
  const Execution stopping{1, [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW(finder.find(CouplingTables(chains), found, stopping),
               std::runtime_error);
}

TEST(Marginals, UseProductsOnlyWhenDense) {
  Stream stream(5, 0);
  const ChainPair dense = examples::random_pair(30, 30, 1, 0.9, stream);
  const ChainPair sparse = examples::random_pair(30, 30, 0.05, 0.9, stream);
  EXPECT_EQ(method_by_density(dense), MarginalMethod::kProducts);
  EXPECT_EQ(method_by_density(sparse), MarginalMethod::kSupportLoop);
}

}  // namespace
}  // namespace ergodic
