#include "core/spectrum/perron.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/chain/dense_rows.h"

namespace ergodic {
namespace {

TEST(Perron, TheGapOfATransientClassIsItsRateOfLeaving) {
  Matrix matrix(3, 3);
  matrix << 0.5, 0.5, 1e-20, 0.25, 0.75, 0, 0, 0, 1;
  const SparseRows chain = matrix_to_rows(matrix);
  const PerronGap gap = transient_gap(chain, find_classes(chain), {});
  EXPECT_NEAR(gap.lower * 3e20, 1, 1e-10);
  EXPECT_NEAR(gap.upper * 3e20, 1, 1e-10);
  EXPECT_TRUE(gap.report.converged);
}

TEST(Perron, KazakosDistanceIsThatOfTheSlowestClass) {
  Matrix p(3, 3);
  Matrix q(3, 3);
  // The overlap is [0.4, 0.1; 0.5, 0.5] on the first two states, with the root
  // 0.45 + sqrt(0.0525), and 0.5 on the last.
  p << 0.8, 0.02, 0.18, 0.5, 0.5, 0, 0.75, 0, 0.25;
  q << 0.2, 0.5, 0.3, 0.5, 0.5, 0, 0, 0, 1;
  const PerronGap gap =
      kazakos_distance(matrix_to_rows(p), matrix_to_rows(q), {});
  EXPECT_NEAR(gap.lower, 0.55 - std::sqrt(0.0525), 1e-11);
  EXPECT_NEAR(gap.upper, 0.55 - std::sqrt(0.0525), 1e-11);
}

}  // namespace
}  // namespace ergodic
