#include "core/identity/sign_flips.h"

#include <gtest/gtest.h>

#include <cmath>

#include "fit.h"

namespace ergodic {
namespace {

// Flips make the sum of 1 and -1.5 either 0.5 or 2.5 in size, equally often.
TEST(SignFlips, FlipsWholeUnits) {
  Residuals residuals;
  residuals.units = Matrix{{1, -1}, {-1.5, 1.5}};
  residuals.errors = Matrix(0, 2);
  residuals.scales = {2, 2};
  residuals.parts = {0, 0};
  residuals.items = {-1, -1};
  residuals.n_parts = 1;
  const Scores observed = score_residuals(residuals);
  EXPECT_NEAR(observed.parts[0], 0.25, 1e-12);

  const Resampled null = flip_signs(residuals, observed, {1, 0, 2000}, {2, {}});
  std::map<long, double> seen;
  for (const double part : null.parts) ++seen[std::lround(4 * part)];
  EXPECT_LT(misfit(std::map<long, double>{{1, 0.5}, {25, 0.5}}, seen), 3.5);
}

}  // namespace
}  // namespace ergodic
