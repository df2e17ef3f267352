// The test of any model against a panel, through its one-step predictions.
//
// Each replicate is simulated under the data's plan, and scored as the data
// are. Against a known model that test is exact if the plan is. A fitted model
// is refitted to each replicate first, which makes it a parametric bootstrap.
#pragma once

#include <vector>

#include "core/examine/residual_table.h"
#include "core/panel/predictor.h"
#include "core/resampling/resample.h"

namespace ergodic {

// A way to divide the predictions into strata.
struct Strata {
  enum class Kind {
    // `of_row` has the stratum of each planned row, or -1 for none.
    kPlanned,
    // The same, but without the dated entries.
    kVisits,
    // By the state that is left.
    kState,
    // By the state before the history.
    kHistory,
    // Dated entries, by the time in the state. A stratum begins at each of
    // `breaks`.
    kStay,
    // The moves over each of `breaks` steps, as in LongerLags.
    kLongerLags,
  };
  Kind kind = Kind::kPlanned;
  int n_strata = 0;
  std::vector<int> of_row;
  std::vector<double> breaks;
  // Are the strata compared only with each other? The expected counts are then
  // scaled to the observed total of each move.
  bool relative = false;
  // Is the deviance divided by the design effect of the units? Units that
  // differ would otherwise be blamed on any trait of theirs.
  bool clustered = false;
  // The family of p-values that the strata belong to.
  int family = 0;
};

struct Question {
  enum class Kind {
    // Of a table: its deviance over its freedom, which matters where a
    // replicate meets fewer states than the data did; and its worst stratum.
    kDeviance,
    kWorstStratum,
    // Of a table, as in table_statistics.h.
    kPearson,
    kWorstCell,
    kTrendAcross,
    kStays,
    kDrift,
    kExits,
    // As in speed_scores.h, with `values` for each planned row, or NaN; with
    // the time in the state; and between units.
    kSpeed,
    kDuration,
    kFrailty,
  };
  Kind kind = Kind::kDeviance;
  int table = 0;
  std::vector<double> values;
};

struct Examination {
  Process process;
  // The fit, or empty if the process is taken as it stands.
  Vector theta;
  bool reversible = false;
  Plan plan;
  SharedRows shared;
  // As in Predictor.
  bool sparse = false;
  std::vector<Strata> tables;
  std::vector<Question> questions;
};

struct Findings {
  // The statistic of each question, and then 1 if a refit did not converge.
  // All are infinite if a record is impossible.
  Scores scores;
  // For each question, its deviance, or its score with a sign.
  std::vector<double> values;
  std::vector<std::vector<TableCell>> cells;
  std::vector<TableCell> impossible;
};

Findings examine(const Examination& examination, const Panel& data,
                 const Worker& worker = {});

// Replicates of `truth`, which has the regimes of the examination's process.
// `observed` are the scores from examine().
Resampled examine_replicates(const Examination& examination,
                             const Process& truth, const Scores& observed,
                             const Replicates& replicates,
                             const Execution& execution);

}  // namespace ergodic
