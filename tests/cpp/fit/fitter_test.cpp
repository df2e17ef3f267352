#include "core/fit/fitter.h"

#include <gtest/gtest.h>

#include "core/panel/simulator.h"
#include "panel/examples.h"

namespace ergodic {
namespace {

Panel draw(const Process& process, const std::vector<Row>& rows, int n_units) {
  const Plan plan = plan_of(process, rows, n_units);
  Stream stream(2, 0);
  Panel data;
  Simulator(process, plan)(stream, data, {});
  return data;
}

TEST(Fitter, TheGeneralClimbFindsWhatTheSpecialCaseDoes) {
  Process plain = illness_process();
  const Panel data =
      draw(plain, {start_at(0), visit(1, 0), visit(2, 0), visit(0.5, 0)}, 500);
  Process general = plain;
  general.moves.design = std::make_shared<Matrix>(Matrix::Ones(1, 1));
  plain.moves.base.setOnes();
  general.moves.base.setOnes();
  Vector special = set_free(plain);
  Vector climbed = set_free(general);
  const FitStatus first = Fitter(plain, false).fit(data, special, {});
  const FitStatus second = Fitter(general, false).fit(data, climbed, {});
  EXPECT_TRUE(first.converged && second.converged);
  EXPECT_NEAR(first.log_likelihood, second.log_likelihood, 1e-6);
  EXPECT_LT((special - climbed).cwiseAbs().maxCoeff(), 1e-3);
}

// Of 100 units, 20 reach state 2, 30 state 0, 10 state 1, and 40 one of those.
TEST(Fitter, CensoredRecordsAreSharedAmongTheirStates) {
  Process process = seen_process({{1, 1, 1}, {0, 1}, {0, 0, 1}}, false);
  Vector theta = set_free(process);
  Panel data = panel_of({{start_at(0), visit(1, 0)},
                         {start_at(0), visit(1, 1)},
                         {start_at(0), visit(1, 2)},
                         {start_at(0), visit(1, 3)}});
  const std::vector<double> counts{30, 10, 20, 40};
  for (int at = 0; at < 4; ++at) data.units[at].weight = counts[at];
  EXPECT_TRUE(Fitter(process, false).fit(data, theta, {}).converged);
  EXPECT_NEAR(std::exp(theta[0]), 60, 1e-3);
  EXPECT_NEAR(std::exp(theta[2]), 20, 1e-3);
}

TEST(Fitter, TheInformationOfALogRateIsItsCount) {
  Process process = seen_process({{0, 1}, {}}, true);
  process.timed[1] = true;
  Vector theta = set_free(process);
  const Panel data =
      panel_of({{start_at(0), entry(2, 1)}, {start_at(0), pass(6)}}, 5);
  Fitter fitter(process, false);
  fitter.fit(data, theta, {});
  EXPECT_NEAR(std::exp(theta[0]), 5.0 / 40, 1e-12);
  EXPECT_NEAR(fitter.information(data, theta)(0, 0), 5, 1e-4);
}

}  // namespace
}  // namespace ergodic
