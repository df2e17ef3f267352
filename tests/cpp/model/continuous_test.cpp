#include "core/model/continuous.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

// Equal rates in a line cannot be diagonalised, and give Poisson chances.
TEST(Continuous, KeepsTheDigitsOfAPureBirthProcess) {
  constexpr int kStates = 40;
  Matrix rates = Matrix::Zero(kStates, kStates);
  for (int i = 0; i + 1 < kStates; ++i) {
    rates(i, i) = -2;
    rates(i, i + 1) = 2;
  }
  for (const double time : {0.01, 3.0}) {
    const Matrix chain = transition_matrix(rates, time);
    for (int k = 0; k < 15; ++k) {
      const double poisson =
          std::exp(k * std::log(2 * time) - 2 * time - std::lgamma(k + 1));
      EXPECT_NEAR(chain(0, k) / poisson, 1, 1e-12);
    }
    EXPECT_GT(chain(0, kStates - 1), 0);
  }
}

TEST(Continuous, RecoversAGeneratorWithComplexEigenvalues) {
  Matrix rates(3, 3);
  rates << -1, 1, 0, 0, -1.5, 1.5, 0.7, 0, -0.7;
  const Matrix found = nearest_generator(transition_matrix(rates, 1));
  EXPECT_LT((found - rates).cwiseAbs().maxCoeff(), 1e-10);
  EXPECT_EQ(found(0, 2), 0);
}

// No generator moves from 0 to 1 to 2 without ever moving from 0 to 2.
TEST(Continuous, FindsALocalMinimumWhereThereIsNoGenerator) {
  Matrix chain(3, 3);
  chain << 0.8, 0.2, 0, 0, 0.7, 0.3, 0, 0, 1;
  const Matrix found = nearest_generator(chain);
  const auto loss = [&](const Matrix& rates) {
    return (transition_matrix(rates, 1) - chain).squaredNorm();
  };
  EXPECT_EQ(found.row(2).cwiseAbs().sum(), 0);
  for (const int from : {0, 1}) {
    for (const double change : {-0.003, 0.003}) {
      Matrix other = found;
      other(from, from + 1) += change;
      other(from, from) -= change;
      EXPECT_GT(loss(other), loss(found));
    }
  }
}

}  // namespace
}  // namespace ergodic
