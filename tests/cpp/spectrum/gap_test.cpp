#include "core/spectrum/gap.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

TEST(Gap, MeetsTheBirthDeathFormulaByEitherRoute) {
  for (const double pace : {1.0, 1e-30}) {
    const SparseRows chain =
        matrix_to_rows(birth_death(30, 0.1 * pace, 0.4 * pace));
    const ExtendedVector stationary = irreducible_stationary(chain, {}).mass;
    const double truth = pace * (0.5 - 0.4 * std::cos(std::acos(-1.0) / 30));
    for (const bool dense : {true, false}) {
      EXPECT_NEAR(reversible_gap(chain, stationary, dense, {}).value / truth, 1,
                  1e-11);
    }
  }
}

TEST(Gap, SeesAnEigenvalueNearMinusOne) {
  Matrix chain(2, 2);
  chain << 1e-18, 1, 1, 2e-18;
  const Gap gap = reversible_gap(matrix_to_rows(chain), {0.5, 0.5}, true, {});
  EXPECT_NEAR(gap.value / 3e-18, 1, 1e-12);
}

}  // namespace
}  // namespace ergodic
