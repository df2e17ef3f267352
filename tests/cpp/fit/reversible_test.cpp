#include "core/fit/reversible.h"

#include <gtest/gtest.h>

#include "core/chain/dense_rows.h"

namespace ergodic {
namespace {

Matrix fit(const Matrix& counts) {
  ReversibleFitter fitter;
  const FitStatus status = fitter.fit(matrix_to_rows(counts));
  EXPECT_TRUE(status.converged);
  EXPECT_LT(status.iterations, 30);
  return rows_to_matrix(fitter.chain());
}

Matrix shares(const Matrix& counts) {
  return counts.array().colwise() / counts.rowwise().sum().array();
}

TEST(ReversibleFitter, AgreesWithTheFixedPointIteration) {
  Matrix counts(4, 4);
  counts << 5, 9, 0, 1, 2, 0, 7, 0, 4, 1, 3, 6, 8, 0, 0, 2;
  const Matrix both = counts + counts.transpose();
  Matrix flow = both;
  for (int sweep = 0; sweep < 2000; ++sweep) {
    const Vector v = counts.rowwise().sum().cwiseQuotient(flow.rowwise().sum());
    flow =
        both.cwiseQuotient(v.replicate(1, 4) + v.transpose().replicate(4, 1));
  }
  EXPECT_TRUE(fit(counts).isApprox(shares(flow), 1e-10));
}

TEST(ReversibleFitter, EveryBirthAndDeathChainIsReversible) {
  const int n = 60;
  Matrix counts = Matrix::Zero(n, n);
  for (int i = 0; i + 1 < n; ++i) {
    counts(i, i + 1) = i % 7 == 3 ? 1 : 1e8;
    counts(i + 1, i) = i % 5 == 3 ? 2 : 3e6;
  }
  const Matrix ratio =
      (fit(counts).array() + 1e-300) / (shares(counts).array() + 1e-300);
  EXPECT_LT((ratio.array() - 1).abs().maxCoeff(), 1e-7);
}

TEST(ReversibleFitter, MovesBetweenClassesKeepTheirShares) {
  Matrix counts(3, 3);
  counts << 1, 6, 1, 3, 2, 0, 0, 0, 0;
  const Matrix fitted = fit(counts);
  counts(2, 2) = 1;
  EXPECT_TRUE(fitted.isApprox(shares(counts), 1e-10));
}

}  // namespace
}  // namespace ergodic
