#include "core/bounds/slow_mixing.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

TEST(SlowMixing, TheFloorIsTheChanceOfAvoidingTheAlteredHubs) {
  const SlowMixingFamily family{18, 0.02, 0.05};
  const Matrix chain = family.chain({1, -1, 0, 0, 0, 0});
  EXPECT_EQ(chain, Matrix(chain.transpose()));
  EXPECT_TRUE(chain.rowwise().sum().isApproxToConstant(1));
  Matrix stationary = Matrix::Zero(1, 18);
  stationary.leftCols(6).setConstant(1.0 / 6);
  for (int length = 1; length <= 300; ++length) {
    stationary.leftCols(2).setZero();
    EXPECT_NEAR(family.risk_bound(2, {1.0 * length}, {})[0], stationary.sum(),
                1e-13);
    stationary = stationary.lazyProduct(chain).eval();
  }
}

TEST(SlowMixing, MeetsTheKnownSurvival) {
  const SlowMixingFamily family{12, 0.02, 0.05};
  EXPECT_NEAR(family.half_cover_survival({5}, {})[0], 0.944877, 1e-6);
}

}  // namespace
}  // namespace ergodic
