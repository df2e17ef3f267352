// The test of a model against the data that it was fitted to.
//
// It is a parametric bootstrap. Each replicate is simulated from the fit under
// the data's plan, refitted, and scored against its own fit, as the data are.
#pragma once

#include <vector>

#include "core/fit_test/plan.h"
#include "core/fit_test/rate_refitter.h"
#include "core/fit_test/residual_table.h"
#include "core/model/model.h"
#include "core/resampling/resample.h"

namespace ergodic {

// One statistic: a score, or the deviance of a table over its freedom. The
// division matters where a replicate meets fewer states than the data did.
struct FitPart {
  enum class Kind {
    // By the groups of the fit.
    kGroup,
    // `strata` has the stratum of each planned move, or -1 for none.
    kPlanned,
    // By the time since entry. A stratum begins at each of `breaks`.
    kTime,
    // The same by the lag of a visit, without the dated exits, which have none.
    // Where every move is dated, by the time since the last jump.
    kLag,
    // By the state before the history. Where every move is dated, by the state
    // before the last jump.
    kHistory,
    // The moves over each of `lags` steps. Only for a fit that has `steps`.
    kLongerLags,
    kTrend,
    kFrailty,
  };
  Kind kind = Kind::kPlanned;
  int n_strata = 0;
  std::vector<int> strata;
  std::vector<double> breaks;
  std::vector<int> lags;
};

// A fit, and what to ask of it. It has `steps` (a regime for each group) if all
// its moves span one step, and `rates` if it is in continuous time.
struct FitProblem {
  const Model* steps = nullptr;
  const FittedRates* rates = nullptr;
  bool reversible = false;
  Plan plan;
  std::vector<FitPart> parts;
};

struct FitReport {
  // The statistic of each part, and then 1 if the refit did not converge, else
  // 0. The one family has a score for each stratum of each table.
  Scores scores;
  // For each part, its cells, and its deviance or its score with a sign.
  std::vector<std::vector<TableCell>> cells;
  std::vector<double> values;
};

FitReport examine_fit(const FitProblem& problem, const Sample& data,
                      const Worker& worker = {});

// `observed` are the scores from examine_fit().
Resampled bootstrap_fit(const FitProblem& problem, const Scores& observed,
                        const Replicates& replicates,
                        const Execution& execution);

}  // namespace ergodic
