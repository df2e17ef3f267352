#include "core/transport/occupancy.h"

#include <gtest/gtest.h>

#include "transport/examples.h"

namespace ergodic {
namespace {

TEST(OccupancySampler, CountsAreThoseOfTheDraws) {
  Stream stream(1, 0);
  const SparseRows chain = examples::random_chain(5, 0.5, stream);
  OccupancySampler sampler(chain, state_occupancy(chain, 0, 0.8).shares, 2);
  SparseRows counts = sampler.count(1000);
  for (int i = 0; i < 1000; ++i) {
    const Move move = sampler.draw();
    const int cell = counts.find(move.from, move.to);
    ASSERT_GE(cell, 0);
    --counts.values[cell];
  }
  for (const double left : counts.values) EXPECT_EQ(left, 0);
}

// From state 0, a flip is in state 0 for a share 1 / (1 + gamma) of the time.
TEST(OccupancySampler, CountsAtOnceFollowTheOccupancy) {
  const SparseRows flip = examples::chain({{0, 1}, {1, 0}});
  const SparseRows counts =
      OccupancySampler(flip, state_occupancy(flip, 0, 0.6).shares, 3)
          .count_at_once(1000000000000);
  EXPECT_EQ(counts.values[0] + counts.values[1], 1e12);
  EXPECT_NEAR(counts.values[0], 1e12 / 1.6, 3e6);
}

}  // namespace
}  // namespace ergodic
