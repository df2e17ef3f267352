#include "core/panel/simulator.h"

#include <gtest/gtest.h>

#include "fit.h"
#include "panel/examples.h"

namespace ergodic {
namespace {

// How often each record ends a unit that is planned to have these `rows`.
std::map<int, double> last_records(const Process& process,
                                   const std::vector<Row>& rows) {
  const Plan plan = plan_of(process, rows, 20000);
  Stream stream(1, 0);
  Panel data;
  Simulator(process, plan)(stream, data, {});
  std::map<int, double> seen;
  for (const Unit& unit : data.units) ++seen[data.rows[unit.end - 1].record];
  return seen;
}

TEST(Simulator, JumpsFollowRatesThatChangeBetweenVisits) {
  Process process = seen_process({{0, 1}, {0, 0, 1}, {}}, true);
  process.moves.base = Matrix{{0.2, 0.2}, {1, 1}};
  const std::vector<Row> rows{start_at(0), pass(2.5), visit(0.7, 0, 1)};
  const double none = std::exp(-1.2);
  const std::map<int, double> poisson{
      {0, none}, {1, 1.2 * none}, {2, 1 - 2.2 * none}};
  EXPECT_LT(misfit(poisson, last_records(process, rows)), 3.5);
  process.timed[2] = true;
  EXPECT_LT(misfit(poisson, last_records(process, rows)), 3.5);
}

TEST(Simulator, HiddenStatesEmitTheirRecords) {
  const double first = 0.6 * 0.8 + 0.4 * 0.3;
  std::map<int, double> chances;
  for (int to = 0; to < 3; ++to) {
    chances[to] = first * kEmission[0][to] + (1 - first) * kEmission[1][to];
  }
  EXPECT_LT(
      misfit(chances, last_records(hidden_process(),
                                   {start_at(0), visit(0, 0), visit(1, 0)})),
      3.5);
}

}  // namespace
}  // namespace ergodic
