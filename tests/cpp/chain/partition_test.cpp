#include "core/chain/partition.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "transport/examples.h"

namespace ergodic {
namespace {

// Splits by whole rows until nothing changes.
std::vector<int> naive_lumping(const SparseRows& chain,
                               std::vector<int> groups) {
  for (int round = 0; round <= chain.n_states(); ++round) {
    std::map<std::pair<int, std::map<int, double>>, int> numbers;
    std::vector<int> next;
    for (int state = 0; state < chain.n_states(); ++state) {
      std::map<int, double> row;
      for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
        row[groups[chain.columns[cell]]] += std::round(6 * chain.values[cell]);
      }
      const int fresh = static_cast<int>(numbers.size());
      next.push_back(
          numbers.try_emplace({groups[state], row}, fresh).first->second);
    }
    groups = next;
  }
  return groups;
}

TEST(Partition, AgreesWithNaiveRefinement) {
  Stream stream(1, 0);
  const auto below = [&](int n) {
    return static_cast<int>(n * stream.uniform());
  };
  int merged = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const int n = 2 + below(20);
    examples::Rows rows(n, std::vector<double>(n, 0.0));
    Partition first{std::vector<int>(n, 0), 2};
    for (int state = 0; state < n; ++state) {
      for (int move = 0; move <= trial % 3; ++move) ++rows[state][below(n)];
      first.of_state[state] = state < 2 ? state : below(8) == 0;
    }
    const SparseRows chain = examples::chain(rows);
    const Lumping lumping = coarsest_lumping(chain, first);
    ASSERT_EQ(lumping.groups.of_state, naive_lumping(chain, first.of_state));
    EXPECT_TRUE(lumping.quotient.exact);
    EXPECT_LT(lumping.quotient.defect, 1e-15);
    merged += lumping.groups.count < n;
  }
  EXPECT_GT(merged, 200);
}

TEST(Partition, ATinyChanceOfEnteringTheLargestPieceCounts) {
  // States 1 to 5 have one value. Three of them move to state 0.
  const SparseRows chain = examples::table({{1, 0, 0, 0, 0, 0, 0, 0},
                                            {1, 0, 0, 0, 0, 0, 0, 0},
                                            {1, 0, 0, 0, 0, 0, 0, 0},
                                            {1, 0, 0, 0, 0, 0, 0, 0},
                                            {0, 0, 0, 0, 1, 0, 0, 0},
                                            {0, 0, 0, 0, 0, 1, 0, 0},
                                            {0, 0, 0, 0, 1, 0, 0, 0},
                                            {0, 1e-20, 0, 0, 1, 0, 0, 0}});
  EXPECT_EQ(
      coarsest_lumping(chain, {{0, 1, 1, 1, 1, 1, 2, 2}, 3}).groups.of_state,
      (std::vector<int>{0, 1, 1, 1, 2, 2, 3, 4}));
}

TEST(Partition, TheQuotientAveragesRowsAndMeasuresTheirSpread) {
  const Quotient quotient = quotient_of(
      examples::chain({{1, 1, 2}, {0, 1, 0}, {1, 0, 3}}), {{0, 0, 1}, 2});
  EXPECT_EQ(quotient.chain.values,
            (std::vector<double>{0.75, 0.25, 0.25, 0.75}));
  EXPECT_EQ(quotient.defect, 0.25);
  EXPECT_FALSE(quotient.exact);
}

}  // namespace
}  // namespace ergodic
