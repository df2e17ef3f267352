#include "core/transport/chain_input.h"

#include <gtest/gtest.h>

#include "core/transport/discounted.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

double log_likelihood(const SparseRows& counts, const SparseRows& chain,
                      double gamma) {
  const std::vector<double> shares = state_occupancy(chain, 0, gamma).shares;
  double value = 0;
  for (int from = 0; from < counts.n_states(); ++from) {
    for (int cell = counts.begin(from); cell < counts.end(from); ++cell) {
      value +=
          counts.values[cell] * std::log(shares[from] * chain.values[cell]);
    }
  }
  return value;
}

TEST(Estimate, DividesTransitionsByRowAndKeepsUnseenStatesStill) {
  const SparseRows chain = estimate_chain(
      {Source::kTransitions, examples::table({{1, 3}, {0, 0}}), 0}, 0.9);
  EXPECT_EQ(chain.columns, (std::vector<int>{0, 1, 1}));
  EXPECT_EQ(chain.values, (std::vector<double>{0.25, 0.75, 1}));
}

TEST(Estimate, NoNearbyChainMakesOccupancySamplesLikelier) {
  const SparseRows counts =
      examples::table({{5, 9, 2}, {0, 40, 11}, {3, 0, 700}});
  for (const double gamma : {0.3, 0.9, 0.9999}) {
    const SparseRows best =
        estimate_chain({Source::kOccupancy, counts, 0}, gamma);
    for (int from = 0; from < 3; ++from) {
      for (int cell = best.begin(from) + 1; cell < best.end(from); ++cell) {
        for (const double share : {-0.01, 0.01}) {
          SparseRows near = best;
          const double moved =
              share * std::min(best.values[cell], best.values[cell - 1]);
          near.values[cell] += moved;
          near.values[cell - 1] -= moved;
          EXPECT_LT(log_likelihood(counts, near, gamma),
                    log_likelihood(counts, best, gamma));
        }
      }
    }
  }
}

TEST(Estimate, ResamplingKeepsTheTotalsThatTheDesignFixed) {
  Stream stream(11, 0);
  const SparseRows counts = examples::table({{300, 700}, {50, 50}});
  const SparseRows rows =
      resample({Source::kTransitions, counts, 0}, 2, stream).table;
  EXPECT_EQ(rows.values[0] + rows.values[1], 2000);
  EXPECT_NEAR(rows.values[0], 600, 90);
  const SparseRows whole =
      resample({Source::kOccupancy, counts, 0}, 1, stream).table;
  EXPECT_EQ(std::accumulate(whole.values.begin(), whole.values.end(), 0.0),
            1100);
  EXPECT_NE(whole.values, counts.values);
}

}  // namespace
}  // namespace ergodic
