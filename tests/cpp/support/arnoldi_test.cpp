#include "core/support/arnoldi.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/spectrum/gap.h"

namespace ergodic {
namespace {

TEST(RitzValues, ACyclicPermutationHasTheRootsOfUnity) {
  Matrix cycle = Matrix::Zero(12, 12);
  cycle.diagonal(-1).setOnes();
  cycle(0, 11) = 1;
  RitzValues arnoldi(
      [&](const Vector& x) -> Vector { return cycle.lazyProduct(x); },
      Vector::Unit(12, 0), 12);
  arnoldi.extend(12);
  const std::vector<Complex>& roots = arnoldi.values();
  ASSERT_EQ(roots.size(), 12U);
  std::complex<double> sum;
  for (const std::complex<double> root : roots) {
    EXPECT_LT(std::abs(std::pow(root, 12) - 1.0), 1e-12);
    sum += root;
  }
  EXPECT_LT(std::abs(sum), 1e-12);
  // The entries of u are z^(11 - i) / (z^12 - 1).
  EXPECT_NEAR(arnoldi.chance_from_rounding(2, 1),
              std::sqrt(12 * 16777215 / 3.0) / 4095, 1e-13);
}

TEST(RitzValues, DoesNotRuleOutAnEigenvalueThatItHasYetToFind) {
  constexpr int kSize = 200;
  Vector values = Vector::LinSpaced(kSize, -0.5, 0.5);
  values[0] = 0.6;
  Vector start = Vector::Ones(kSize);
  start[0] = 1e-5;
  RitzValues arnoldi(
      [&](const Vector& x) -> Vector { return values.cwiseProduct(x); }, start,
      100);
  arnoldi.extend(8);
  EXPECT_LT(std::abs(arnoldi.values()[0]), 0.5);
  EXPECT_GT(arnoldi.chance_of_missing(0.59), 1e-5);
  arnoldi.extend(100);
  EXPECT_NEAR(arnoldi.values()[0].real(), 0.6, 1e-14);
  EXPECT_LT(arnoldi.chance_of_missing(0.600001), 1e-6);
  EXPECT_LT(arnoldi.chance_from_rounding(0.600001, 1e-16), 1e-6);
}

TEST(RitzValues, SeesThatAJordanBlockIsSensitive) {
  Matrix block = Matrix::Identity(40, 40) / 2;
  block.diagonal(1).setConstant(0.25);
  RitzValues arnoldi(
      [&](const Vector& x) -> Vector { return block.lazyProduct(x); },
      start_vector(40), 40);
  arnoldi.extend(40);
  const double radius = std::abs(arnoldi.values()[0]) * 1.000001;
  EXPECT_GT(arnoldi.chance_from_rounding(radius, 1e-16), 1);
}

}  // namespace
}  // namespace ergodic
