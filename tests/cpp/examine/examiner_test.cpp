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

TEST(ResidualTable, LightRowsGiveWhatFullRowsDo) {
  constexpr int kStates = 40;
  const SparseRows moves = all_moves(3, kStates);
  Stream stream(5, 0);
  std::vector<double> chances(2 * std::size_t{kStates});
  for (double& chance : chances) chance = stream.uniform() / 20;
  for (const bool relative : {false, true}) {
    ResidualTable light(moves, 30);
    ResidualTable full(moves, 30);
    for (int move = 0; move < 400; ++move) {
      // Early strata get many moves, and a few moves another expectation.
      const int stratum = static_cast<int>(stream.below(1 + stream.below(30)));
      const int cell = static_cast<int>(stream.below(moves.n_cells()));
      const double* const expected = &chances[move % 50 == 49 ? kStates : 0];
      light.add(stratum, cell / kStates, cell, expected, 1 + move % 2);
      full.add_now(stratum, cell / kStates, cell, nullptr, expected,
                   1 + move % 2);
    }
    const std::vector<Deviance>& found = light.finish(relative);
    const std::vector<Deviance>& wanted = full.finish(relative);
    for (int stratum = 0; stratum < 30; ++stratum) {
      EXPECT_NEAR(found[stratum].g, wanted[stratum].g, 1e-8);
      EXPECT_NEAR(found[stratum].freedom, wanted[stratum].freedom, 1e-8);
    }
    EXPECT_NEAR(light.pooled_freedom(), full.pooled_freedom(), 1e-8);
    EXPECT_EQ(light.cells().size(), full.cells().size());
  }
}

}  // namespace
}  // namespace ergodic
