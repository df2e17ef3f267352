#include "core/fit/rate_likelihood.h"

#include <gtest/gtest.h>

#include <cmath>

#include "fit/examples.h"

namespace ergodic {
namespace {

Derivatives evaluate(const RatePattern& pattern,
                     const std::vector<Interval>& data, const Vector& rates) {
  RateLikelihood likelihood(pattern);
  likelihood.set_data(data);
  Derivatives result;
  likelihood.evaluate(rates, result);
  return result;
}

void expect_differences_agree(const RatePattern& pattern,
                              const std::vector<Interval>& data,
                              const Vector& rates) {
  const Derivatives at = evaluate(pattern, data, rates);
  for (int r = 0; r < rates.size(); ++r) {
    const Vector h = 1e-5 * Vector::Unit(rates.size(), r);
    const Derivatives up = evaluate(pattern, data, rates + h);
    const Derivatives down = evaluate(pattern, data, rates - h);
    EXPECT_NEAR((up.log_likelihood - down.log_likelihood) / 2e-5,
                at.gradient[r], 1e-6 * at.gradient.norm());
    const Vector column = (down.gradient - up.gradient) / 2e-5;
    EXPECT_LT((column - at.information.col(r)).norm(),
              1e-6 * at.information.norm());
  }
}

const std::vector<Interval> kVisits = {
    {0, 0, 1, 5},   {0, 1, 0.5, 2}, {1, 0, 2, 1},  {1, 2, 0.3, 3},
    {0, 2, 1.7, 1}, {1, 1, 4, 2},   {0, 1, 90, 1}, {0, 0, 1, 1}};

TEST(RateLikelihood, DerivativesAgreeWithDifferences) {
  const Vector rates = rates_of({0.3, 0.1, 0.6, 0.25});
  RatePattern pattern = illness_death();
  expect_differences_agree(pattern, kVisits, rates);
  pattern.timed.clear();
  expect_differences_agree(pattern, kVisits, rates);
  pattern.all_timed = true;
  expect_differences_agree(pattern, kVisits, rates);
  expect_differences_agree(cycle(), kVisits, rates_of({1, 1, 1}));
}

TEST(RateLikelihood, DerivativesSpanSeveralBlocks) {
  RatePattern full{5, {}, {}, false};
  for (int cell = 0; cell < 25; ++cell) {
    if (cell % 6 != 0) full.moves.push_back({cell / 5, cell % 5});
  }
  const Vector rates = Vector::LinSpaced(20, 0.05, 0.6);
  expect_differences_agree(full, expected_visits(full, rates.reverse(), {1, 2}),
                           rates);
}

TEST(RateLikelihood, ATimedDeathHasTheErlangDensity) {
  RatePattern pattern = progressive();
  pattern.timed = {false, false, true};
  for (const double t : {1e-9, 1.5, 200.0}) {
    EXPECT_NEAR(
        evaluate(pattern, {{0, 2, t, 1}, {2, 2, 1, 1}}, rates_of({2, 2}))
            .log_likelihood,
        std::log(4 * t) - 2 * t, 1e-10);
  }
}

TEST(RateLikelihood, AnUnreachableStateIsImpossible) {
  for (const Interval& back : {Interval{1, 0, 1, 1}, Interval{2, 0, 1, 1}}) {
    EXPECT_EQ(evaluate(progressive(), {back}, rates_of({1, 1})).log_likelihood,
              -INFINITY);
  }
}

TEST(RateLikelihood, ACycleOscillates) {
  for (const double t : {0.3, 2.0, 5.0, 39.9, 40.1, 5000.0}) {
    const double wave = std::exp(-1.5 * t) * std::cos(std::sqrt(3) * t / 2);
    EXPECT_NEAR(
        evaluate(cycle(), {{1, 1, t, 1}}, rates_of({1, 1, 1})).log_likelihood,
        std::log((1 + 2 * wave) / 3), 1e-12);
  }
}

}  // namespace
}  // namespace ergodic
