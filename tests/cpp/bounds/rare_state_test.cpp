#include "core/bounds/rare_state.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

TEST(RareState, VisitCountsFollowTheChainItself) {
  const RareStateFamily family{4, 0.1, 0.3};
  const Matrix chain = family.chain({1, -1});
  // Row v is the distribution of the state, jointly with v visits so far.
  Matrix joint = Matrix::Zero(32, 5);
  joint(0, 0) = 1;
  for (int length = 1; length <= 30; ++length) {
    joint = joint.lazyProduct(chain).eval();
    joint.col(4).tail(31) = joint.col(4).head(31).eval();
    joint(0, 4) = 0;
    const std::vector<double> stationary = family.visit_count_law(length);
    ASSERT_EQ(static_cast<int>(stationary.size()), (length + 1) / 2 + 1);
    for (int v = 0; v <= (length + 1) / 2; ++v) {
      EXPECT_NEAR(stationary[v] / joint.row(v).sum(), 1, 1e-13);
    }
  }
}

TEST(RareState, MeetsTheKnownFloorAndItsEnds) {
  const RareStateFamily family{10, 0.04, 0.15};
  EXPECT_NEAR(family.risk_bound(500), 0.70157, 1e-5);
  EXPECT_EQ(family.risk_bound(1), 1);
  EXPECT_EQ(family.risk_bound(std::int64_t{1} << 53), 0);
}

}  // namespace
}  // namespace ergodic
