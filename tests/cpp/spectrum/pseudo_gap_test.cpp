#include "core/spectrum/pseudo_gap.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

TEST(PseudoGap, FindsTheKnownMaximumOrBracketsIt) {
  constexpr double kTruth = 1.7617599006e-4;
  Matrix clock = lazy_cycle(30, 1, 0);
  clock.row(0).head(2) << 0.1, 0.9;
  const ExtendedVector stationary =
      irreducible_stationary(matrix_to_rows(clock), {}).mass;
  const PseudoGap gap = pseudo_spectral_gap(clock, stationary, {}, {});
  EXPECT_NEAR(gap.value / kTruth, 1, 1e-10);
  EXPECT_EQ(gap.k, 30);
  const PseudoGap rough = pseudo_spectral_gap(clock, stationary, {0, 1}, {});
  EXPECT_LT(rough.value, kTruth);
  EXPECT_GT(rough.upper, kTruth);
}

}  // namespace
}  // namespace ergodic
