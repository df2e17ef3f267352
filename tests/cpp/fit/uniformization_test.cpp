#include "core/fit/uniformization.h"

#include <gtest/gtest.h>

#include <cmath>

#include "fit/examples.h"

namespace ergodic {
namespace {

TEST(LagRows, EqualRatesInAProgressiveModelGivePoissonChances) {
  LagRows rows(progressive());
  rows.set_rates(rates_of({0.7, 0.7}));
  for (const double t : {0.0, 1e-6, 0.5, 3.0, 20.0}) {
    const std::vector<double>& row = rows.row(0, t);
    EXPECT_NEAR(row[0], std::exp(-0.7 * t), 1e-14);
    EXPECT_NEAR(row[1], 0.7 * t * std::exp(-0.7 * t), 1e-14);
    EXPECT_NEAR(row[0] + row[1] + row[2], 1, 1e-14);
  }
}

TEST(LagRows, ACycleOscillates) {
  LagRows rows(cycle());
  rows.set_rates(rates_of({1, 1, 1}));
  for (const double t : {0.3, 2.0, 5.0, 39.9, 40.1, 5000.0}) {
    const double wave = std::exp(-1.5 * t) * std::cos(std::sqrt(3) * t / 2);
    EXPECT_NEAR(rows.row(1, t)[1], (1 + 2 * wave) / 3, 1e-13);
  }
}

TEST(LagRows, FollowsNewRatesAndStiffOnes) {
  LagRows rows(progressive());
  EXPECT_EQ(rows.row(0, 2)[0], 1);
  rows.set_rates(rates_of({0.01, 1000}));
  EXPECT_NEAR(rows.row(0, 50)[0], std::exp(-0.5), 1e-11);
  EXPECT_NEAR(rows.row(0, 50)[1], std::exp(-0.5) * 0.01 / 999.99, 1e-14);
  EXPECT_THROW(rows.row(0, 1e9), std::invalid_argument);
}

}  // namespace
}  // namespace ergodic
