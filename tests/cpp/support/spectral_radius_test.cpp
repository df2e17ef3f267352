#include "core/support/spectral_radius.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

TEST(LogRadius, FindsARealEigenvalueAPairAndANearTie) {
  Eigen::Matrix3d a;
  a << -0.5, 0.3, 0.1, 0, 0.2, 0.4, 0, 0, 0.1;
  EXPECT_NEAR(log_radius(a), std::log(0.5), 1e-14);
  a << 0.3, -0.8, 0.1, 0.2, 0.3, 0.2, 0, 0, 0.1;
  EXPECT_NEAR(log_radius(a), std::log(0.5), 1e-14);
  a = Eigen::Vector3d(0.5, 0.5 - 1e-9, 0.1).asDiagonal();
  EXPECT_NEAR(log_radius(a), std::log(0.5), 1e-14);
}

TEST(LogRadius, IsMinusInfinityForANilpotentMatrix) {
  Matrix shift = Matrix::Zero(5, 5);
  EXPECT_EQ(log_radius(shift), -HUGE_VAL);
  shift.diagonal(1).setOnes();
  EXPECT_EQ(log_radius(shift), -HUGE_VAL);
}

TEST(LogRadius, IsBoundedFromAboveOnAJordanBlock) {
  Matrix block = 0.5 * Matrix::Identity(10, 10);
  block.diagonal(1).setConstant(0.4);
  EXPECT_GT(log_radius_bound(block), std::log(0.5));
  EXPECT_LT(log_radius_bound(block), std::log(0.75));
}

}  // namespace
}  // namespace ergodic
