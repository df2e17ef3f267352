#include "core/transport/discounted.h"

#include <gtest/gtest.h>

#include "transport/examples.h"

namespace ergodic {
namespace {

TEST(Discounted, OccupancyOfACycleIsGeometricInEitherDirection) {
  const int n = 500;
  for (const int step : {1, n - 1, 137}) {
    SparseRows cycle;
    for (int state = 0; state < n; ++state) {
      cycle.add((state + step) % n, 1);
      cycle.close_row();
    }
    for (const double gamma : {0.5, 0.99, 0.9999}) {
      const std::vector<double> shares =
          state_occupancy(cycle, 0, gamma).shares;
      for (int t = 0; t < n; ++t) {
        ASSERT_NEAR(shares[t * step % n],
                    (1 - gamma) * std::pow(gamma, t) / (1 - std::pow(gamma, n)),
                    1e-11)
            << step << " " << gamma;
      }
    }
  }
}

TEST(Discounted, OccupancyIsZeroWhereTheStartCannotLead) {
  const std::vector<double> shares =
      state_occupancy(examples::chain({{1, 1, 1}, {0, 1, 1}, {0, 1, 0}}), 1,
                      0.9)
          .shares;
  EXPECT_EQ(shares[0], 0);
  EXPECT_NEAR(shares[2], 0.45 * shares[1], 1e-14);
}

}  // namespace
}  // namespace ergodic
