#include "core/fit_test/fit_test.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/fit_test/rate_family.h"
#include "core/fit_test/sojourns.h"
#include "core/model/continuous.h"

namespace ergodic {
namespace {

using Kind = FitPart::Kind;

// Well, ill and dead.
FittedRates illness(bool timed, bool all_timed) {
  FittedRates fit;
  fit.pattern = {
      3, {{0, 1}, {0, 2}, {1, 0}, {1, 2}}, {false, false, timed}, all_timed};
  fit.groups.emplace_back(4) << 0.3, 0.1, 0.2, 0.4;
  return fit;
}

Matrix generator_of(const Vector& r) {
  Matrix rates(3, 3);
  rates << -r[0] - r[1], r[0], r[1], r[2], -r[2] - r[3], r[3], 0, 0, 0;
  return rates;
}

// Units that begin in state 0, and have moves of these lags.
Plan panel(int n_units, const std::vector<double>& lags,
           std::vector<double> stop) {
  Plan plan{{}, {}, std::move(stop)};
  for (int unit = 0; unit < n_units; ++unit) {
    const int begin = static_cast<int>(plan.moves.size());
    double time = 0;
    for (const double lag : lags) {
      plan.moves.push_back({unit, 0, true, time, lag});
      time += lag;
    }
    plan.units.push_back({0, begin, static_cast<int>(plan.moves.size())});
  }
  return plan;
}

TEST(FitTest, VisitsAreDrawnFromTheExponentialOfTheRates) {
  constexpr int kUnits = 40000;
  const FittedRates fit = illness(false, false);
  const Plan plan = panel(kUnits, {1.7}, {0, 0, 1});
  Stream stream(1, 0);
  Sample sample;
  RateFamily(fit, plan).simulate(stream, sample, {});
  std::vector<double> shares(3);
  for (const Observation& seen : sample) shares[seen.to] += 1.0 / kUnits;
  const Matrix chances = transition_matrix(generator_of(fit.groups[0]), 1.7);
  for (int to = 0; to < 3; ++to) {
    EXPECT_NEAR(shares[to], chances(0, to), 4 * std::sqrt(0.25 / kUnits));
  }
}

TEST(FitTest, ScoresAreTheDerivativesOfTheLikelihoodInTheSpeed) {
  for (const int timing : {0, 1, 2}) {
    const FittedRates fit = illness(timing == 1, timing == 2);
    const Plan plan = panel(200, {0.5, 2, 1}, {0, 0, 1});
    RateFamily family(fit, plan);
    Stream stream(2, 0);
    Sample sample;
    family.simulate(stream, sample, {});
    std::vector<Forecast> forecasts;
    ASSERT_TRUE(family.refit(sample, forecasts, {}));
    std::vector<Interval> intervals;
    for (const Observation& seen : sample) {
      intervals.push_back({seen.from, seen.to, seen.lag});
    }
    RateFitter fitter(fit.pattern);
    fitter.set_data(intervals);
    fitter.fit(fit.groups[0], refit_settings({}));

    constexpr double kStep = 1e-3;
    RateLikelihood one(fit.pattern);
    for (std::size_t i = 0; i < sample.size(); ++i) {
      one.set_data({intervals[i]});
      const auto at = [&](double log_speed) {
        RateDerivatives result;
        one.evaluate(fitter.rates() * std::exp(log_speed), result);
        return result.log_likelihood;
      };
      EXPECT_NEAR(forecasts[i].score, (at(kStep) - at(-kStep)) / (2 * kStep),
                  1e-5);
      EXPECT_NEAR(forecasts[i].information,
                  (2 * at(0) - at(kStep) - at(-kStep)) / (kStep * kStep), 1e-5);
    }
  }
}

TEST(FitTest, EveryTableExpectsWhatATrueModelGives) {
  for (const int timing : {0, 1, 2}) {
    const FittedRates fit = illness(timing == 1, timing == 2);
    FitProblem problem;
    problem.rates = &fit;
    problem.plan = panel(20000, {0.5, 2, 1}, {0, 0, 1});
    problem.parts = {{Kind::kTime, 2, {}, {1.0}, {}},
                     {Kind::kLag, 2, {}, {0.8}, {}},
                     {Kind::kHistory, 3, {}, {}, {}}};
    Stream stream(3, 0);
    Sample sample;
    RateFamily(fit, problem.plan).simulate(stream, sample, {});
    for (const auto& cells : examine_fit(problem, sample).cells) {
      EXPECT_GE(cells.size(), 4U);
      for (const TableCell& cell : cells) {
        EXPECT_NEAR(cell.observed, cell.expected, 4 * std::sqrt(cell.expected));
      }
    }
  }
}

TEST(FitTest, SojournsAreCutAtBothKindsOfBreak) {
  const Plan plan = panel(1, {10}, {0, 0, 1});
  Sample pieces;
  std::vector<Past> pasts;
  cut_sojourns(plan, {{0, 0, 1, 0, 1}, {0, 1, 1, 1, 1}, {0, 1, 2, 2, 3}}, {4},
               {1.5}, pieces, pasts);
  const std::vector<double> times{0, 1, 2, 2.5, 4};
  const std::vector<double> waits{0, 0, 1, 1.5, 3};
  const std::vector<int> targets{1, 1, 1, 1, 2};
  ASSERT_EQ(pieces.size(), times.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    EXPECT_EQ(pieces[i].time, times[i]);
    EXPECT_EQ(pieces[i].to, targets[i]);
    EXPECT_EQ(pasts[i].wait, waits[i]);
    EXPECT_EQ(pasts[i].before, i == 0 ? -1 : 0);
  }
  EXPECT_EQ(pieces.back().lag, 1);
}

TEST(FitTest, ReplicatesDoNotDependOnThreads) {
  SparseRows rows;
  for (const double stay : {0.7, 0.4}) {
    rows.add(0, stay);
    rows.add(1, 1 - stay);
    rows.close_row();
  }
  const Model steps(rows);
  const FittedRates rates = illness(true, false);
  const std::vector<FitPart> scores = {{Kind::kTrend, 0, {}, {}, {}},
                                       {Kind::kFrailty, 0, {}, {}, {}}};
  FitProblem discrete{&steps, nullptr, true, panel(30, {1, 1, 1}, {0, 0}),
                      scores};
  discrete.parts.push_back({Kind::kLongerLags, 1, {}, {}, {2}});
  const FitProblem continuous{nullptr, &rates, false,
                              panel(30, {1, 2, 1}, {0, 0, 1}), scores};
  for (const FitProblem& problem : {discrete, continuous}) {
    const Scores shape{std::vector<double>(problem.parts.size() + 1), {}};
    const Resampled one = bootstrap_fit(problem, shape, {5, 0, 60}, {1, {}});
    EXPECT_EQ(one.parts,
              bootstrap_fit(problem, shape, {5, 0, 60}, {3, {}}).parts);
    EXPECT_NE(one.parts[0], one.parts[shape.parts.size()]);
  }
}

}  // namespace
}  // namespace ergodic
