#include "core/support/spectral_radius.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <stdexcept>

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

// A circulant matrix has the Fourier transform of its first row as eigenvalues.
TEST(EigenvalueModuli, AreThoseOfACirculantMatrix) {
  for (const int n : {1, 2, 3, 40}) {
    for (const bool symmetric : {false, true}) {
      Matrix a(n, n);
      for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) a(i, (i + j) % n) = 1.0 / (1 + j * j % 7);
      }
      if (symmetric) a += a.transpose().eval();
      Vector expected(n);
      for (int k = 0; k < n; ++k) {
        std::complex<double> sum;
        for (int j = 0; j < n; ++j) {
          sum += std::polar(a(0, j), 2 * std::acos(-1.0) * j * k / n);
        }
        expected[k] = std::abs(sum);
      }
      Vector found = eigenvalue_moduli(a, symmetric);
      std::sort(found.data(), found.data() + n);
      std::sort(expected.data(), expected.data() + n);
      EXPECT_LT((found - expected).cwiseAbs().maxCoeff(), 1e-12);
    }
  }
  const Execution stop{1, [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW(eigenvalue_moduli(Matrix::Ones(5, 5), false, stop),
               std::runtime_error);
}

}  // namespace
}  // namespace ergodic
