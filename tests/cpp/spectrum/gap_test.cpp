#include "core/spectrum/gap.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/stationary.h"
#include "core/spectrum/decay.h"

namespace ergodic {
namespace {

TEST(Gap, MeetsTheBirthDeathFormulaByEitherRoute) {
  for (const double pace : {1.0, 1e-30}) {
    const SparseRows chain =
        matrix_to_rows(birth_death(30, 0.1 * pace, 0.4 * pace));
    const ExtendedVector law = irreducible_law(chain, {}).mass;
    const double truth = pace * (0.5 - 0.4 * std::cos(std::acos(-1.0) / 30));
    for (const bool dense : {true, false}) {
      EXPECT_NEAR(reversible_gap(chain, law, dense, {}).value / truth, 1,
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

TEST(Gap, OfATransientClassIsItsRateOfLeaving) {
  Matrix matrix(3, 3);
  matrix << 0.5, 0.5, 1e-20, 0.25, 0.75, 0, 0, 0, 1;
  const SparseRows chain = matrix_to_rows(matrix);
  EXPECT_NEAR(transient_gap(chain, find_classes(chain), {}).value * 3e20, 1,
              1e-10);
}

}  // namespace
}  // namespace ergodic
