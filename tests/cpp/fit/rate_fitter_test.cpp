#include "core/fit/rate_fitter.h"

#include <gtest/gtest.h>

#include <cmath>

#include "fit/examples.h"

namespace ergodic {
namespace {

void expect_recovers(const RatePattern& pattern, const Vector& rates,
                     const std::vector<double>& lags) {
  RateFitter fitter(pattern);
  fitter.set_data(expected_visits(pattern, rates, lags));
  EXPECT_TRUE(fitter.fit().converged);
  EXPECT_LT((fitter.rates().cwiseQuotient(rates).array() - 1).abs().maxCoeff(),
            1e-5);
}

TEST(RateFitter, RecoversRatesWhateverTheEigenvalues) {
  expect_recovers(progressive(), rates_of({0.5, 0.5}), {1, 2.5});
  expect_recovers(cycle(), rates_of({1, 1.2, 0.9}), {0.4, 1});
  expect_recovers(progressive(), rates_of({0.01, 50}), {0.02, 100});
  expect_recovers(cycle(), rates_of({1e-7, 2e-7, 3e-7}), {3e6});
}

TEST(RateFitter, TwoStatesHaveAClosedForm) {
  RateFitter fitter({2, {{0, 1}, {1, 0}}, {}, false});
  fitter.set_data({{0, 0, 2, 80}, {0, 1, 2, 20}, {1, 0, 2, 30}, {1, 1, 2, 70}});
  const double total = -std::log(1 - 0.2 - 0.3) / 2;
  for (const double start : {1e-4, 0.2, 3.0}) {
    EXPECT_TRUE(fitter.fit(rates_of({start, start})).converged);
    EXPECT_TRUE(fitter.rates().isApprox(total * rates_of({0.4, 0.6}), 1e-6));
  }
}

TEST(RateFitter, TimedMovesGiveCountsOverTimeAtRisk) {
  RatePattern pattern = illness_death();
  pattern.all_timed = true;
  RateFitter fitter(pattern);
  fitter.set_data({{0, 1, 2, 3}, {0, 0, 4, 1}, {1, 2, 0.5, 2}, {0, 2, 5, 1}});
  const FitStatus status = fitter.fit();
  EXPECT_TRUE(status.converged);
  EXPECT_TRUE(fitter.rates().isApprox(rates_of({3.0 / 15, 1.0 / 15, 0, 2})));
  EXPECT_NEAR(status.log_likelihood,
              3 * std::log(0.2) - std::log(15) + 2 * std::log(2) - 6, 1e-12);
}

TEST(RateFitter, ARateReachesZeroAndCanLeaveIt) {
  RateFitter fitter({2, {{0, 1}, {1, 0}}, {}, false});
  fitter.set_data({{0, 0, 1, 80}, {0, 1, 1, 20}, {1, 1, 1, 70}});
  const FitStatus status = fitter.fit();
  EXPECT_TRUE(status.converged);
  EXPECT_LT(status.iterations, 10);
  EXPECT_EQ(fitter.rates()[1], 0);
  EXPECT_NEAR(fitter.rates()[0], -std::log(0.8), 1e-7);

  fitter.set_data({{0, 0, 1, 80}, {0, 1, 1, 20}, {1, 0, 1, 7}, {1, 1, 1, 63}});
  EXPECT_TRUE(fitter.fit(fitter.rates()).converged);
  EXPECT_NEAR(fitter.rates()[1], -std::log(0.7) / 3, 1e-7);
}

TEST(RateFitter, ARateThatRunsToInfinityStopsAtTheCeiling) {
  RateFitter fitter(progressive());
  fitter.set_data({{0, 0, 1, 50}, {0, 2, 1, 50}});
  EXPECT_TRUE(fitter.fit().converged);
  EXPECT_EQ(fitter.rates()[1], fitter.ceiling());
  EXPECT_NEAR(fitter.rates()[0], std::log(2), 1e-3);
}

TEST(RateFitter, ARateWithoutDataKeepsItsStart) {
  RateFitter fitter(progressive());
  fitter.set_data({{1, 1, 1, 50}, {1, 2, 1, 50}});
  EXPECT_TRUE(fitter.fit(rates_of({0.123, 1})).converged);
  EXPECT_EQ(fitter.rates()[0], 0.123);
  fitter.set_data({});
  EXPECT_TRUE(fitter.fit().converged);
}

TEST(RateFitter, SaysWhenItHasNotConverged) {
  RateFitter fitter(progressive());
  fitter.set_data(expected_visits(progressive(), rates_of({1, 2}), {1}));
  FitSettings hurried;
  hurried.max_iterations = 1;
  EXPECT_FALSE(fitter.fit(hurried).converged);
  fitter.set_data({{1, 0, 1, 1}});
  EXPECT_FALSE(fitter.fit().converged);
}

}  // namespace
}  // namespace ergodic
