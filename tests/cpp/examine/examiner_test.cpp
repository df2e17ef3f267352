#include "core/examine/examiner.h"

#include <gtest/gtest.h>

#include "core/panel/simulator.h"
#include "panel/examples.h"

namespace ergodic {
namespace {

Examination examination_of(const Process& process, const std::vector<Row>& rows,
                           int n_units) {
  Examination examination;
  examination.process = process;
  examination.plan = plan_of(process, rows, n_units);
  for (const Strata::Kind kind :
       {Strata::Kind::kState, Strata::Kind::kHistory}) {
    examination.tables.emplace_back();
    examination.tables.back().kind = kind;
    examination.tables.back().n_strata = process.n_recorded;
  }
  examination.questions = {{Question::Kind::kDeviance, 0, {}},
                           {Question::Kind::kDeviance, 1, {}},
                           {Question::Kind::kFrailty, 0, {}}};
  return examination;
}

Findings examine_own_data(const Examination& examination) {
  Stream stream(3, 0);
  Panel data;
  Simulator(examination.process, examination.plan)(stream, data, {});
  return examine(examination, data);
}

const std::vector<Row> kVisits{start_at(0), visit(1, 0), visit(2, 0), pass(1)};

TEST(Examiner, EveryTableExpectsWhatATrueModelGives) {
  const std::vector<Row> steps{start_at(0), visit(0, 0), visit(1, 0), pass(1),
                               visit(1, 0)};
  for (const Examination& examination :
       {examination_of(illness_process(), kVisits, 20000),
        examination_of(hidden_process(), steps, 20000)}) {
    const Findings findings = examine_own_data(examination);
    for (const std::vector<TableCell>& table : findings.cells) {
      EXPECT_GE(table.size(), 6U);
      for (const TableCell& cell : table) {
        EXPECT_NEAR(cell.observed, cell.expected,
                    4 * std::sqrt(cell.expected) + 1e-9);
      }
    }
    EXPECT_LT(std::abs(findings.values[2]), 3.5);
  }
}

TEST(Examiner, RefittedReplicatesDoNotDependOnThreads) {
  Examination examination = examination_of(illness_process(), kVisits, 60);
  examination.process.moves.base.setOnes();
  examination.theta = set_free(examination.process).array() - 1;
  examination.process.set(examination.theta);
  const Scores observed = examine_own_data(examination).scores;
  const auto parts = [&](int threads) {
    return examine_replicates(examination, examination.process, observed,
                              {7, 0, 40}, {threads, {}})
        .parts;
  };
  EXPECT_EQ(parts(1), parts(3));
}

}  // namespace
}  // namespace ergodic
