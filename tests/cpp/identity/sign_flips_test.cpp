#include "core/identity/sign_flips.h"

#include <gtest/gtest.h>

#include <cmath>

#include "fit.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

// One unit stays twice, and has the residual 1. Another, of weight 3, leaves
// once, and has -1.5. Flips make their sum 0.5 or 2.5 in size, equally often.
TEST(SignFlips, FlipsWholeUnits) {
  const Model coin(rows_of({{0.5, 0.5}, {0, 1}}));
  const UnitMoves moves{{1, 1, 2}, {0, 0, 1}, {1, 1, 3}};
  const std::vector<Pooling> poolings{{{0, 1, 2}, {0, 0, 1}, 2}};
  const SignFlips flips(coin, moves, poolings);
  const double scale = 11 / 2.0 + 5 * 11 / 3.0;
  const Scores observed = flips.observed();
  EXPECT_NEAR(observed.parts[2], 2 * 0.25 / scale, 1e-12);

  const Resampled null = flips.resample(observed, {1, 0, 2000}, {2, {}});
  std::map<long, double> seen;
  for (std::size_t i = 2; i < null.parts.size(); i += 3) {
    ++seen[std::lround(2 * scale * null.parts[i])];
  }
  EXPECT_LT(misfit(std::map<long, double>{{1, 0.5}, {25, 0.5}}, seen), 3.5);
}

}  // namespace
}  // namespace ergodic
