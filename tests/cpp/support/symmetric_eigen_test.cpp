#include "core/support/symmetric_eigen.h"

#include <gtest/gtest.h>

#include <cmath>
#include <stdexcept>

namespace ergodic {
namespace {

TEST(SymmetricRadius, MeetsKnownSpectraAtAnyScale) {
  for (const int n : {1, 2, 3, 40}) {
    // A reflection hides the diagonal, and keeps the eigenvalues.
    const Vector axis = Vector::Random(n).normalized();
    const Matrix mirror = Matrix::Identity(n, n) - 2 * axis * axis.transpose();
    const Matrix diagonal = Vector::LinSpaced(n, 2, -3).asDiagonal();
    const Matrix half = mirror.lazyProduct(diagonal);
    for (const double scale : {1e-200, 1.0, 1e200}) {
      EXPECT_NEAR(symmetric_radius(scale * half.lazyProduct(mirror)) / scale, 3,
                  1e-13);
    }
    EXPECT_DOUBLE_EQ(symmetric_radius(diagonal), 3);
    EXPECT_EQ(symmetric_radius(Matrix::Zero(n, n)), 0);
  }
}

TEST(Lanczos, ReportsAResidualThatBoundsItsError) {
  const Vector spectrum = Vector::LinSpaced(200, 0, 1);
  const RitzValue ritz = largest_eigenvalue(
      [&](const Vector& x) -> Vector { return spectrum.cwiseProduct(x); },
      Vector::Ones(200),
      [](const RitzValue& found) { return found.residual < 1e-5; });
  EXPECT_LT(ritz.residual, 1e-5);
  EXPECT_NEAR(ritz.value, 1, ritz.residual);
}

TEST(Lanczos, KeepsAskingHoweverManyStepsItTakes) {
  const Vector spectrum = Vector::LinSpaced(1500, 0, 1);
  int steps = 0;
  const RitzValue ritz = largest_eigenvalue(
      [&](const Vector& x) -> Vector {
        if (++steps > 1200) throw std::runtime_error("It never asked.");
        return spectrum.cwiseProduct(x);
      },
      Vector::Ones(1500),
      [](const RitzValue& found) { return found.steps >= 1100; });
  EXPECT_GE(ritz.steps, 1100);
}

}  // namespace
}  // namespace ergodic
