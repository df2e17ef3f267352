#include "core/support/product.h"

#include <gtest/gtest.h>

#include "core/support/vector_product.h"

namespace ergodic {
namespace {

Matrix by_definition(const Matrix& left, const Matrix& right) {
  return left.lazyProduct(right);
}

class EachKernel : public testing::TestWithParam<Instructions> {};

TEST_P(EachKernel, MatchesTheDefinitionAtEveryEdgeOfATile) {
  for (const int rows : {1, 5, 6, 13}) {
    for (const int depth : {0, 1, 7, 257}) {
      for (const int columns : {1, 8, 15, 201}) {
        const Matrix left = Matrix::Random(rows, depth);
        const Matrix right = Matrix::Random(depth, columns);
        Matrix sum = Matrix::Ones(rows, columns);
        add_product(left, right, sum, GetParam());
        sum -= by_definition(left, right);
        EXPECT_LT((sum.array() - 1).abs().maxCoeff(), 1e-12);
      }
    }
  }
}

TEST_P(EachKernel, KeepsEveryEntryOfBandedFactors) {
  Matrix band = Matrix::Zero(300, 300);
  for (const int offset : {-9, 0, 2}) band.diagonal(offset).setRandom();
  band(0, 299) = 1;
  Matrix sum = Matrix::Zero(300, 300);
  add_product(band, band, sum, GetParam());
  EXPECT_LT((sum - by_definition(band, band)).cwiseAbs().maxCoeff(), 1e-14);
}

TEST_P(EachKernel, WritesOnlyInsideABlock) {
  const Matrix source = Matrix::Random(30, 30);
  Matrix sum = Matrix::Zero(30, 30);
  add_product(source.block(1, 2, 7, 9), source.block(3, 4, 9, 11),
              sum.block(5, 6, 7, 11), GetParam());
  sum.block(5, 6, 7, 11) -=
      by_definition(source.block(1, 2, 7, 9), source.block(3, 4, 9, 11));
  EXPECT_LT(sum.cwiseAbs().maxCoeff(), 1e-14);
}

TEST_P(EachKernel, MultipliesABlockByAVectorFromEitherSide) {
  const Matrix source = Matrix::Random(30, 30);
  for (const int rows : {1, 8, 19}) {
    for (const int columns : {1, 4, 23}) {
      const Matrix a = source.block(2, 3, rows, columns);
      const Vector x = Vector::Random(columns);
      const Vector y = Vector::Random(rows);
      EXPECT_TRUE(times_vector(source.block(2, 3, rows, columns), x, GetParam())
                      .isApprox(a.lazyProduct(x)));
      Vector sum = x;
      add_rows(source.block(2, 3, rows, columns), y, sum, GetParam());
      EXPECT_TRUE(sum.isApprox(x + a.transpose().lazyProduct(y)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Product, EachKernel,
                         testing::Values(Instructions::kPortable,
                                         fastest_instructions()));

TEST(Product, IsTheSameOnAnyNumberOfThreads) {
  const Matrix left = Matrix::Random(211, 40);
  const Matrix right = Matrix::Random(40, 33);
  const Matrix one = product(left, right);
  EXPECT_TRUE(one.isApprox(by_definition(left, right), 1e-14));
  EXPECT_EQ(one, product(left, right, {2, nullptr}));
}

}  // namespace
}  // namespace ergodic
