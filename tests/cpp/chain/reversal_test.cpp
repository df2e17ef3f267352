#include "core/chain/reversal.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

TEST(Reversal, TurnsACycleRoundAndUndoesItself) {
  const SparseRows cycle = matrix_to_rows(lazy_cycle(5, 0.4, 0.1));
  EXPECT_TRUE(rows_to_matrix(time_reversal(cycle, ExtendedVector(5, 0.2)))
                  .isApprox(lazy_cycle(5, 0.1, 0.4)));
  EXPECT_FALSE(is_reversible(cycle, 1e-10));
  EXPECT_TRUE(is_reversible(matrix_to_rows(birth_death(9, 0.1, 0.4)), 1e-10));

  const Matrix matrix = scattered_chain(20, 0.2, 3);
  const SparseRows chain = matrix_to_rows(matrix);
  const ExtendedVector stationary = irreducible_stationary(chain, {}).mass;
  EXPECT_TRUE(rows_to_matrix(
                  time_reversal(time_reversal(chain, stationary), stationary))
                  .isApprox(matrix, 1e-14));
}

}  // namespace
}  // namespace ergodic
