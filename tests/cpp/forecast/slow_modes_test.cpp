#include "core/forecast/slow_modes.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"

namespace ergodic {
namespace {

TEST(SlowModes, FindBothCopiesOfACyclesSecondEigenvalue) {
  constexpr int kStates = 40;
  const SparseRows chain = matrix_to_rows(lazy_cycle(kStates, 0.25, 0.25));
  int rounds = 0;
  double trace = 0;
  const auto settled = [&](const Matrix& small) {
    trace = small.trace();
    return ++rounds == 30;
  };
  ASSERT_TRUE(
      follow_slow_modes(confine(chain, first_states(kStates)), 2, settled, {}));
  const double gap = (1 - std::cos(2 * std::acos(-1.0) / kStates)) / 2;
  EXPECT_NEAR(trace * gap, 2, 1e-11);
}

}  // namespace
}  // namespace ergodic
