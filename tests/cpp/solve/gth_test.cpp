#include "core/solve/gth.h"

#include <gtest/gtest.h>

namespace ergodic {
namespace {

TEST(Gth, SolvesFromBothSidesAndForManyColumns) {
  for (const int n : {1, 2, 8, 9, 17, 100}) {
    const Matrix rates = Matrix::Random(n, n).cwiseMax(0);
    const Vector exits = Vector::Random(n).cwiseAbs();
    Matrix system = -rates;
    system.diagonal() += exits + rates.rowwise().sum();
    const Gth gth(rates, exits);
    ASSERT_TRUE(gth.in_range());

    const Vector b = Vector::Random(n);
    const Matrix many = Matrix::Random(n, 11);
    const Vector right = gth.solve(b);
    const Vector left = gth.solve_left(b);
    EXPECT_TRUE(system.lazyProduct(right).isApprox(b, 1e-11));
    EXPECT_TRUE(system.transpose().lazyProduct(left).isApprox(b, 1e-11));
    EXPECT_TRUE(
        system.lazyProduct(gth.solve_columns(many)).isApprox(many, 1e-11));

    const ExtendedVector wide(b.data(), b.data() + n);
    EXPECT_NEAR(gth.solve(wide)[0].value(), right[0], 1e-12);
    EXPECT_NEAR(gth.solve_left(wide)[0].value(), left[0], 1e-12);
  }
}

TEST(Gth, SolvesAcrossTheEdgesOfItsBands) {
  const Gth tall(Matrix::Ones(1030, 1030), Vector::Constant(1030, 0.25));
  EXPECT_TRUE(tall.solve(Vector::Ones(1030)).isApproxToConstant(4));
  const Matrix wide = Matrix::Random(1, 1030).replicate(20, 1);
  const Gth small(Matrix::Ones(20, 20), Vector::Constant(20, 0.25));
  EXPECT_TRUE(small.solve_columns(wide).isApprox(4 * wide));
}

TEST(Gth, KeepsItsDigitsWhenExitsAreTiny) {
  const Gth gth(Matrix::Random(50, 50).cwiseAbs(), Vector::Constant(50, 1e-20));
  const Vector times = gth.solve(Vector::Ones(50));
  EXPECT_LT((times.array() / 1e20 - 1).abs().maxCoeff(), 1e-14);
}

TEST(Gth, ReportsUnderflowAndAMissingExit) {
  const auto in_range = [](double rate, double exit) {
    return Gth(Matrix::Constant(2, 2, rate), Vector::Unit(2, 0) * exit)
        .in_range();
  };
  EXPECT_TRUE(in_range(1e-200, 1e-200));
  EXPECT_FALSE(in_range(1e-200, 1));
  EXPECT_FALSE(in_range(1, 0));
}

}  // namespace
}  // namespace ergodic
