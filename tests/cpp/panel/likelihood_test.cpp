#include "core/panel/likelihood.h"

#include <gtest/gtest.h>

#include "panel/examples.h"

namespace ergodic {
namespace {

Derivatives evaluate(const Process& process, const Panel& panel,
                     Eigen::Index n_parameters = 0, int threads = 1) {
  Derivatives result;
  Likelihood(process).evaluate(
      panel, n_parameters > 0 ? Want::kGradient : Want::kValue,
      static_cast<int>(n_parameters), result, {threads, {}});
  return result;
}

double value(const Process& process, const std::vector<Row>& rows) {
  return evaluate(process, panel_of({rows})).log_likelihood;
}

void expect_differences_agree(Process process, const Panel& panel) {
  const Vector theta = set_free(process);
  const Vector gradient = evaluate(process, panel, theta.size()).gradient;
  for (Eigen::Index at = 0; at < theta.size(); ++at) {
    const auto moved = [&](double step) {
      process.set(step * Vector::Unit(theta.size(), at));
      return evaluate(process, panel).log_likelihood;
    };
    EXPECT_NEAR((moved(1e-5) - moved(-1e-5)) / 2e-5, gradient[at],
                1e-6 * gradient.norm());
  }
}

// The fourth record is censored, and the fifth is missing.
const std::vector<Row> kHiddenRows{start_at(0), visit(0, 2), visit(1, 0),
                                   visit(1, 1), visit(1, 3), pass(1),
                                   visit(1, 2)};

TEST(Likelihood, HiddenStatesAgreeWithEnumeration) {
  const Table evidence{{0.1, 0.6}, {0.7, 0.1}, {0.2, 0.3},
                       {0.9, 0.4}, {1, 1},     {0.1, 0.6}};
  double total = 0;
  Vector second = Vector::Zero(6);
  for (int path = 0; path < 64; ++path) {
    const auto state = [&](int step) { return path >> step & 1; };
    double chance = kHiddenStart[0][state(0)];
    for (int step = 0; step < 6; ++step) {
      if (step > 0) chance *= kHiddenMoves[state(step - 1)][state(step)];
      chance *= evidence[step][state(step)];
    }
    total += chance;
    for (int step = 0; step < 6; ++step) second[step] += chance * state(step);
  }
  const Process process = hidden_process();
  const Panel panel = panel_of({kHiddenRows});
  ForwardBackward passes(process);
  Derivatives sums;
  Matrix posterior = Matrix::Zero(7, 2);
  passes.begin(Want::kGradient, 0, sums);
  passes.keep_posterior(posterior);
  EXPECT_NEAR(passes.add(panel, panel.units[0], {}), std::log(total), 1e-12);
  EXPECT_TRUE(posterior.col(1).tail(6).isApprox(second / total, 1e-12));
}

TEST(Likelihood, ATimedDeathHasTheErlangDensity) {
  Process process = seen_process({{0, 2}, {0, 0, 2}, {}}, true);
  process.timed[2] = true;
  for (const double t : {1e-9, 1.5, 200.0, 1e7}) {
    const double density = std::log(4 * t) - 2 * t;
    EXPECT_NEAR(value(process, {start_at(0), entry(t, 2)}), density,
                1e-9 * (1 + t));
    EXPECT_NEAR(value(process, {start_at(0), pass(t / 3), entry(t * 2 / 3, 2)}),
                density, 1e-9 * (1 + t));
  }
  EXPECT_NEAR(value(process, {start_at(0), pass(1.5)}), std::log(4) - 3, 1e-12);
  EXPECT_EQ(value(process, {start_at(1), visit(1, 0)}), -INFINITY);
}

TEST(Likelihood, StiffRatesKeepTheirDigits) {
  const Process process = seen_process({{0, 0.01}, {0, 0, 1000}, {}}, true);
  EXPECT_NEAR(value(process, {start_at(0), visit(50, 1)}),
              std::log(0.01 / 999.99) - 0.5, 1e-9);
}

TEST(Likelihood, GradientsAgreeWithDifferences) {
  expect_differences_agree(hidden_process(), panel_of({kHiddenRows}));
  const Panel visits = panel_of(
      {{start_at(0), visit(1, 1, 1), visit(0.5, 3), pass(1, 1), entry(2, 2)},
       {start_at(1), visit(900, 0), pass(0.7, 1)}});
  Process process = illness_process();
  expect_differences_agree(process, visits);
  process.moves.design = std::make_shared<Matrix>(Matrix{{1, -0.5}, {1, 2}});
  expect_differences_agree(process, visits);
}

// Each width of the series has its own code.
TEST(Likelihood, ALineOfStatesHasPoissonChances) {
  for (const int size : {4, 7, 11}) {
    Table rates(size, std::vector<double>(size));
    for (int at = 0; at + 1 < size; ++at) rates[at][at + 1] = 0.7;
    Process process = seen_process(rates, true);
    EXPECT_NEAR(value(process, {start_at(0), visit(2, 2)}),
                std::log(1.4 * 1.4 / 2) - 1.4, 1e-10);
    rates[2][0] = 0.4;
    expect_differences_agree(seen_process(rates, true),
                             panel_of({{start_at(0), visit(2, 2),
                                        visit(1, size), visit(3, size - 1)}}));
  }
}

TEST(Likelihood, TheShortCaseOfEmCountsAsTheGeneralPassDoes) {
  Process process = hidden_process();
  const int size = static_cast<int>(set_free(process).size());
  const auto counts = [&](const std::vector<Row>& rows) {
    Panel panel = panel_of({rows});
    panel.units[0].weight = 3;
    Derivatives result;
    Likelihood(process).evaluate(panel, Want::kCounts, size, result, {});
    return result;
  };
  std::vector<Row> rows{start_at(0), visit(0, 2), visit(1, 0), visit(1, 1)};
  const Derivatives quick = counts(rows);
  // A row that takes no time changes nothing but the route.
  rows.push_back(pass(0));
  const Derivatives general = counts(rows);
  EXPECT_NEAR(quick.log_likelihood, general.log_likelihood, 1e-12);
  EXPECT_LT((quick.gradient - general.gradient).norm(), 1e-12);
  // A start, two moves and three records.
  EXPECT_NEAR(quick.gradient.sum(), 3 * (1 + 2 + 3), 1e-12);
}

TEST(Likelihood, ALongPathDoesNotUnderflow) {
  Process process = hidden_process();
  process.emission = table_of({{0.5, 0.3, 0.2}, {0.5, 0.1, 0.4}});
  std::vector<Row> rows(100001, visit(1, 0));
  rows[0] = start_at(0);
  EXPECT_NEAR(value(process, rows), 1e5 * std::log(0.5), 1e-6);
}

TEST(Likelihood, SumsDoNotDependOnThreads) {
  Process process = hidden_process();
  const Eigen::Index size = set_free(process).size();
  const Panel panel = panel_of({kHiddenRows}, 3000);
  EXPECT_EQ(evaluate(process, panel, size, 1).gradient,
            evaluate(process, panel, size, 3).gradient);
}

}  // namespace
}  // namespace ergodic
