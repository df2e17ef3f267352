#include "core/fit_test/fit_test.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <variant>

#include "core/fit_test/longer_lags.h"
#include "core/fit_test/rate_family.h"
#include "core/fit_test/sojourns.h"
#include "core/fit_test/speed_scores.h"
#include "core/fit_test/step_family.h"

namespace ergodic {
namespace {

using Kind = FitPart::Kind;
using Family = std::variant<StepFamily, RateFamily>;

Family family_of(const FitProblem& problem) {
  if (problem.steps == nullptr) return RateFamily(*problem.rates, problem.plan);
  return StepFamily(*problem.steps, problem.plan, problem.reversible,
                    problem.rates);
}

int range_of(const std::vector<double>& breaks, double value) {
  int range = 0;
  for (const double start : breaks) range += value >= start ? 1 : 0;
  return range;
}

// About standard normal, by Wilson and Hilferty's cube root, so that strata of
// different sizes can be compared.
double stratum_score(double g, double freedom) {
  freedom = std::max(freedom, 1.0);
  const double spread = 2 / (9 * freedom);
  return (std::cbrt(std::max(g, 0.0) / freedom) - 1 + spread) /
         std::sqrt(spread);
}

// Gives the deviance of all the strata of `table`, and appends the score of
// each.
Deviance add_strata(const FitPart& part, ResidualTable& table,
                    std::vector<double>& scores) {
  const bool overlap = part.kind == Kind::kLongerLags;
  const std::vector<Deviance>& strata = table.finish();
  Deviance all;
  for (int s = 0; s < part.n_strata; ++s) {
    // Longer runs overlap more, and hold fewer independent moves.
    const double share = overlap ? 2.0 / part.lags[s] : 1;
    all.g += share * strata[s].g;
    all.freedom += share * strata[s].freedom;
    scores.push_back(stratum_score(share * strata[s].g, strata[s].freedom));
  }
  // Where the strata divide the moves of a group, the fit follows their sum.
  if (!overlap && part.kind != Kind::kGroup) {
    all.freedom -= table.pooled_freedom();
  }
  return all;
}

// Refits and scores one sample after another. Each thread has its own copy.
class Examiner {
 public:
  explicit Examiner(const FitProblem& problem);

  void simulate(Stream& stream, Sample& sample, const Worker& worker) {
    std::visit([&](auto& family) { family.simulate(stream, sample, worker); },
               family_);
  }
  void score(const Sample& sample, Scores& scores, const Worker& worker);

  // These are of the last sample.
  const std::vector<double>& values() const { return values_; }
  std::vector<TableCell> cells(std::size_t part) const {
    const std::optional<ResidualTable>& table = tables_[part];
    return table ? table->cells() : std::vector<TableCell>();
  }

 private:
  // Sets pasts_, and gives the observations that they belong to.
  const Sample& recall(const Sample& sample);
  void fill(const FitPart& part, const Sample& sample, ResidualTable& table);

  const FitProblem* problem_;
  Family family_;
  std::vector<std::optional<ResidualTable>> tables_;
  LongerLags longer_lags_{std::vector<int>()};
  std::vector<double> time_breaks_;
  std::vector<double> lag_breaks_;

  Sample pieces_;
  std::vector<Past> pasts_;
  std::vector<Forecast> forecasts_;
  std::vector<double> values_;
};

Examiner::Examiner(const FitProblem& problem)
    : problem_(&problem), family_(family_of(problem)) {
  const SparseRows moves =
      std::visit([](const auto& family) { return family.moves(); }, family_);
  for (const FitPart& part : problem.parts) {
    std::optional<ResidualTable>& table = tables_.emplace_back();
    if (part.kind == Kind::kTime) time_breaks_ = part.breaks;
    if (part.kind == Kind::kLongerLags) {
      longer_lags_ = LongerLags(part.lags);
      table.emplace(all_moves(moves.n_rows(), problem.steps->n_states()),
                    part.n_strata);
    } else if (part.kind == Kind::kLag) {
      lag_breaks_ = part.breaks;
      table.emplace(moves, part.n_strata, problem.rates->pattern.timed);
    } else if (part.kind != Kind::kTrend && part.kind != Kind::kFrailty) {
      table.emplace(moves, part.n_strata);
    }
  }
}

const Sample& Examiner::recall(const Sample& sample) {
  const Model* const steps = problem_->steps;
  if (steps == nullptr && problem_->rates->pattern.all_timed) {
    cut_sojourns(problem_->plan, sample, time_breaks_, lag_breaks_, pieces_,
                 pasts_);
    return pieces_;
  }
  recall_visits(problem_->plan, sample,
                steps == nullptr ? 1 : steps->n_histories() / steps->n_states(),
                pasts_);
  return sample;
}

void Examiner::fill(const FitPart& part, const Sample& sample,
                    ResidualTable& table) {
  table.clear();
  if (part.kind == Kind::kLongerLags) {
    longer_lags_.add(std::get<StepFamily>(family_), problem_->plan, sample,
                     table);
    return;
  }
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Observation& seen = sample[i];
    int stratum = pasts_[i].before;
    if (part.kind == Kind::kGroup)
      stratum = problem_->plan.moves[seen.planned].group;
    if (part.kind == Kind::kPlanned) stratum = part.strata[seen.planned];
    if (part.kind == Kind::kTime) stratum = range_of(part.breaks, seen.time);
    if (part.kind == Kind::kLag)
      stratum = range_of(part.breaks, pasts_[i].wait);
    if (stratum < 0) continue;
    table.add(stratum, seen.from, forecasts_[i].cell, forecasts_[i].expected,
              seen.weight);
  }
}

void Examiner::score(const Sample& sample, Scores& scores,
                     const Worker& worker) {
  const Sample& seen = recall(sample);
  const bool converged = std::visit(
      [&](auto& family) { return family.refit(seen, forecasts_, worker); },
      family_);
  scores.parts.clear();
  scores.families.assign(1, {});
  values_.clear();
  for (std::size_t k = 0; k < tables_.size(); ++k) {
    const FitPart& part = problem_->parts[k];
    std::optional<ResidualTable>& table = tables_[k];
    if (table) {
      fill(part, seen, *table);
      const Deviance all = add_strata(part, *table, scores.families[0]);
      values_.push_back(all.g);
      scores.parts.push_back(all.g / std::max(all.freedom, 1.0));
    } else if (part.kind == Kind::kTrend) {
      values_.push_back(trend_score(seen, forecasts_));
      scores.parts.push_back(std::abs(values_.back()));
    } else {
      values_.push_back(frailty_score(problem_->plan, seen, forecasts_));
      scores.parts.push_back(values_.back());
    }
    worker.checkpoint();
  }
  scores.parts.push_back(converged ? 0 : 1);
}

}  // namespace

FitReport examine_fit(const FitProblem& problem, const Sample& data,
                      const Worker& worker) {
  Examiner examiner(problem);
  FitReport report;
  examiner.score(data, report.scores, worker);
  report.values = examiner.values();
  for (std::size_t part = 0; part < problem.parts.size(); ++part) {
    report.cells.push_back(examiner.cells(part));
  }
  return report;
}

Resampled bootstrap_fit(const FitProblem& problem, const Scores& observed,
                        const Replicates& replicates,
                        const Execution& execution) {
  return run_trials(
      [examiner = Examiner(problem), sample = Sample()](
          Stream& stream, Scores& scores, const Worker& worker) mutable {
        examiner.simulate(stream, sample, worker);
        examiner.score(sample, scores, worker);
      },
      observed, replicates, execution);
}

}  // namespace ergodic
