#include "core/solve/shifted_inverse.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

TEST(ShiftedInverse, InvertsTheScaledChainFromEitherSide) {
  const Matrix matrix = scattered_chain(12, 0.2, 4);
  const SparseRows chain = matrix_to_rows(matrix);
  const ExtendedVector stationary = irreducible_stationary(chain, {}).mass;
  Matrix system = 1.25 * Matrix::Identity(12, 12);
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) {
      system(i, j) -=
          matrix(i, j) * (stationary[i] / stationary[j]).sqrt().value();
    }
  }
  const ShiftedInverse inverse(chain, stationary, 0.25, {});
  ASSERT_TRUE(inverse.is_factored());
  for (const bool transposed : {false, true}) {
    const std::vector<double> x =
        inverse.apply(std::vector<double>(12, 1), transposed);
    EXPECT_TRUE(system.lazyProduct(Eigen::Map<const Vector>(x.data(), 12))
                    .isApproxToConstant(1));
    system.transposeInPlace();
  }
}

TEST(ShiftedInverse, DeclinesWhatPassesTheLimitOnMemory) {
  const SparseRows chain = matrix_to_rows(lazy_cycle(12, 0.4, 0.1));
  SolverSettings settings;
  settings.max_bytes = 10;
  EXPECT_FALSE(ShiftedInverse(chain, ExtendedVector(12, 1.0), 0.25, settings)
                   .is_factored());
}

}  // namespace
}  // namespace ergodic
