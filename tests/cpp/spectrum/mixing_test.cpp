#include "core/spectrum/mixing.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/exit_system.h"

namespace ergodic {
namespace {

TEST(Mixing, SquaringAndSteppingMeetTheKnownTime) {
  const Matrix chain = lazy_cycle(100, 0.4, 0.1);
  const Vector stationary = Vector::Constant(100, 0.01);
  SolverSettings settings;
  settings.execution.threads = 2;
  EXPECT_EQ(mixing_time_by_stepping(matrix_to_rows(chain), stationary, {0, 7},
                                    0.25, settings)
                .steps,
            1157);
  for (const double bytes : {4e9, 0.0}) {
    settings.max_bytes = bytes;
    EXPECT_EQ(mixing_time_by_squaring(chain, stationary, first_states(100),
                                      0.25, settings)
                  .steps,
              1157);
  }
}

TEST(Mixing, DistancesFollowTheSecondEigenvalue) {
  const Matrix chain = birth_death(2, 0.01, 0.01);
  const Vector stationary = Vector::Constant(2, 0.5);
  const Vector squared =
      distances_by_squaring(chain, stationary, {0, 1}, {7, 5}, {});
  const Vector stepped = distances_by_stepping(matrix_to_rows(chain),
                                               stationary, {0, 1}, {7, 5}, {});
  for (int t = 0; t < 5; ++t) {
    EXPECT_NEAR(squared[t], std::pow(0.98, 7 * t) / 2, 1e-14);
    EXPECT_NEAR(stepped[t], squared[t], 1e-14);
  }
}

}  // namespace
}  // namespace ergodic
