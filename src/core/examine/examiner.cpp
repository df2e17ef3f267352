#include "core/examine/examiner.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>

#include "core/examine/longer_lags.h"
#include "core/examine/speed_scores.h"
#include "core/examine/step_tally.h"
#include "core/examine/table_statistics.h"
#include "core/fit/fitter.h"
#include "core/panel/simulator.h"

namespace ergodic {
namespace {

using Kind = Strata::Kind;
using Ask = Question::Kind;

// A refit then lies within a few hundredths of a standard error of its maximum.
constexpr double kRefitTolerance = 1e-4;

void add(const Prediction& seen, int stratum, double weight,
         ResidualTable& table) {
  if (seen.lasting) {
    table.add(stratum, seen.from, seen.cell, seen.expected, weight);
  } else {
    table.add_now(stratum, seen.from, seen.cell, seen.shares, seen.expected,
                  weight);
  }
}

// Shares the hazard of a stretch among the ranges of the time in its state.
void add_by_stay(const Prediction& seen, const std::vector<double>& breaks,
                 ResidualTable& table) {
  const double end = seen.stayed + seen.lag;
  int range = static_cast<int>(
      std::upper_bound(breaks.begin(), breaks.end(), seen.stayed) -
      breaks.begin());
  for (double begin = seen.stayed;; begin = breaks[range++]) {
    const bool last =
        range == static_cast<int>(breaks.size()) || breaks[range] >= end;
    if (seen.lag > 0) {
      const double share = ((last ? end : breaks[range]) - begin) / seen.lag;
      table.add_now(range, seen.from, -1, nullptr, seen.expected,
                    seen.weight * share);
    }
    if (last) break;
  }
  table.add_now(range, seen.from, seen.cell, nullptr, nullptr, seen.weight);
}

// The squared residuals of each move, summed within units and one by one. Their
// ratio is the design effect.
class DesignEffect {
 public:
  DesignEffect(const SparseRows& moves, int n_strata)
      : moves_(&moves), own_(moves, n_strata) {}

  void clear() {
    own_.clear();
    together_.assign(moves_->n_cells(), 0);
    apart_ = expected_ = together_;
  }
  void add_move(const Prediction& seen, int stratum) {
    if (seen.unit != unit_) close_unit();
    unit_ = seen.unit;
    add(seen, stratum, seen.weight, own_);
    const int first = moves_->begin(seen.from);
    for (int k = 0; k < moves_->size(seen.from); ++k) {
      const double observed = seen.shares != nullptr   ? seen.shares[k]
                              : seen.cell == first + k ? 1
                                                       : 0;
      const double residual = seen.weight * (observed - seen.expected[k]);
      // The variance of a dated entry is its count.
      apart_[first + k] += seen.dated ? seen.weight * seen.weight * observed
                                      : residual * residual;
      expected_[first + k] += seen.weight * (observed + seen.expected[k]) / 2;
    }
  }
  double value() {
    close_unit();
    double together = 0;
    double apart = 0;
    for (std::size_t cell = 0; cell < expected_.size(); ++cell) {
      together += together_[cell] / (expected_[cell] + 1);
      apart += apart_[cell] / (expected_[cell] + 1);
    }
    return together > 0 && apart > 0 ? together / apart : 1;
  }

 private:
  void close_unit() {
    own_.drain([&](int cell, double residual) {
      together_[cell] += residual * residual;
    });
  }

  const SparseRows* moves_;
  ResidualTable own_;
  int unit_ = -1;
  std::vector<double> together_;
  std::vector<double> apart_;
  std::vector<double> expected_;
};

// Refits and scores one data set after another.
class Examiner {
 public:
  explicit Examiner(const Examination& examination);
  Examiner(const Examiner&) = delete;
  Examiner& operator=(const Examiner&) = delete;

  // With `refit` false, the data are those that the process was fitted to.
  void score(const Panel& data, bool refit, Scores& scores,
             const Worker& worker);
  // The same for a data set that `tally` draws.
  void score(StepTally& tally, Stream& stream, Scores& scores,
             const Worker& worker);
  // Of the last data set.
  Findings findings(const Scores& scores) const;

 private:
  void begin(const Panel& data, bool refit, const Worker& worker);
  void add_to_tables(const Prediction& seen);
  void add_to_speeds(const Prediction& seen);
  void finish(Scores& scores, const Worker& worker);
  void finish_table(std::size_t at, Scores& scores);
  double answer(std::size_t question);

  const Examination* examination_;
  Process process_;
  std::optional<Fitter> fitter_;
  Predictor predictor_;
  std::vector<ResidualTable> tables_;
  std::vector<std::optional<DesignEffect>> effects_;
  std::optional<LongerLags> longer_lags_;
  // The questions that take each prediction, and their sums.
  std::vector<std::size_t> speeds_;
  std::vector<SpeedTrend> trends_;
  Frailty frailty_;
  std::vector<Deviance> deviances_;
  std::vector<double> worst_;
  std::vector<double> values_;
  std::vector<TableCell> impossible_;
  bool converged_ = true;
};

Examiner::Examiner(const Examination& examination)
    : examination_(&examination),
      process_(examination.process),
      predictor_(process_, examination.shared, examination.sparse),
      trends_(examination.questions.size()),
      deviances_(examination.tables.size()),
      worst_(examination.tables.size()) {
  if (examination.theta.size() > 0) {
    fitter_.emplace(process_, examination.reversible);
  }
  for (const Strata& strata : examination.tables) {
    const bool longer = strata.kind == Kind::kLongerLags;
    if (longer) {
      longer_lags_.emplace(
          std::vector<int>(strata.breaks.begin(), strata.breaks.end()),
          process_, static_cast<int>(examination.shared.rows.size()));
    }
    tables_.emplace_back(
        longer ? all_moves(process_.n_histories(), process_.n_recorded)
               : predictor_.moves(),
        strata.n_strata);
    effects_.emplace_back();
    if (strata.clustered) {
      effects_.back().emplace(predictor_.moves(), strata.n_strata);
    }
  }
  for (std::size_t at = 0; at < examination.questions.size(); ++at) {
    if (examination.questions[at].kind >= Ask::kSpeed) speeds_.push_back(at);
  }
}

void Examiner::add_to_tables(const Prediction& seen) {
  if (seen.impossible) {
    impossible_.push_back({seen.planned, seen.from, seen.to, seen.weight, 0});
  }
  for (std::size_t at = 0; at < tables_.size(); ++at) {
    const Strata& strata = examination_->tables[at];
    int stratum = -1;
    if (strata.kind == Kind::kPlanned ||
        (strata.kind == Kind::kVisits && !seen.dated)) {
      stratum = strata.of_row[seen.planned];
    } else if (strata.kind == Kind::kHistory) {
      stratum = seen.before;
    } else if (strata.kind == Kind::kState) {
      stratum = seen.from % process_.n_recorded;
    } else if (strata.kind == Kind::kStay && seen.dated) {
      add_by_stay(seen, strata.breaks, tables_[at]);
    }
    if (stratum < 0) continue;
    add(seen, stratum, seen.weight, tables_[at]);
    std::optional<DesignEffect>& effect = effects_[at];
    if (effect) effect->add_move(seen, stratum);
  }
}

void Examiner::add_to_speeds(const Prediction& seen) {
  for (const std::size_t at : speeds_) {
    const Question& question = examination_->questions[at];
    if (question.kind == Ask::kFrailty) {
      frailty_.add(seen.unit, seen.weight, seen.excess, seen.variance);
    } else if (question.kind == Ask::kDuration) {
      trends_[at].add(seen, std::sqrt(seen.stayed));
    } else if (!std::isnan(question.values[seen.planned])) {
      trends_[at].add(seen, question.values[seen.planned]);
    }
  }
}

void Examiner::finish_table(std::size_t at, Scores& scores) {
  const Strata& strata = examination_->tables[at];
  const std::vector<Deviance>& own = tables_[at].finish(strata.relative);
  std::optional<DesignEffect>& effect = effects_[at];
  const double design_effect = effect ? effect->value() : 1;
  Deviance all;
  worst_[at] = std::numeric_limits<double>::lowest();
  for (int s = 0; s < strata.n_strata; ++s) {
    // Longer runs overlap more, and hold fewer independent moves.
    const double share =
        strata.kind == Kind::kLongerLags ? 2 / strata.breaks[s] : 1;
    const double g = share * own[s].g / design_effect;
    all.g += g;
    all.freedom += share * own[s].freedom;
    const double score = stratum_score({g, own[s].freedom});
    scores.families[strata.family].push_back(score);
    worst_[at] = std::max(worst_[at], score);
  }
  if (strata.relative) all.freedom -= tables_[at].pooled_freedom();
  deviances_[at] = all;
}

double Examiner::answer(std::size_t question) {
  const int at = examination_->questions[question].table;
  const int size = process_.n_recorded;
  switch (examination_->questions[question].kind) {
    case Ask::kDeviance:
      return deviances_[at].g;
    case Ask::kWorstStratum:
      return worst_[at];
    case Ask::kPearson:
      return pearson(tables_[at].cells());
    case Ask::kWorstCell:
      return largest_ratio(tables_[at].cells());
    case Ask::kTrendAcross:
      return trend_across(tables_[at].cells(), predictor_.moves(), size);
    case Ask::kStays:
      return squared_score(tables_[at].cells(), [&](int from, int to) {
        return to != from % size ? 1 : 0;
      });
    case Ask::kDrift:
      return squared_score(tables_[at].cells(), [&](int from, int to) {
        return (to > from % size ? 1 : 0) - (to < from % size ? 1 : 0);
      });
    case Ask::kExits:
      return squared_score(tables_[at].cells(), [&](int from, int to) {
        return to != from % size ? examination_->plan.stop[to] : 0;
      });
    case Ask::kFrailty:
      return frailty_.value();
    default:
      return trends_[question].value();
  }
}

void Examiner::begin(const Panel& data, bool refit, const Worker& worker) {
  converged_ = true;
  if (refit && fitter_) {
    Vector theta = examination_->theta;
    FitSettings settings;
    settings.tolerance = kRefitTolerance;
    settings.checkpoint = worker.checkpoint;
    converged_ = fitter_->fit(data, theta, settings).converged;
  }
  for (ResidualTable& table : tables_) table.clear();
  for (std::optional<DesignEffect>& effect : effects_) {
    if (effect) effect->clear();
  }
  for (const std::size_t at : speeds_)
    trends_[at].clear(process_.n_histories());
  frailty_ = {};
  impossible_.clear();
}

void Examiner::score(const Panel& data, bool refit, Scores& scores,
                     const Worker& worker) {
  begin(data, refit, worker);
  predictor_.run(data, worker, [&](const Prediction& seen) {
    add_to_tables(seen);
    add_to_speeds(seen);
  });
  if (longer_lags_) longer_lags_->count(process_, examination_->shared, data);
  finish(scores, worker);
}

void Examiner::score(StepTally& tally, Stream& stream, Scores& scores,
                     const Worker& worker) {
  tally.draw(stream, longer_lags_ ? &*longer_lags_ : nullptr, worker);
  begin(tally.panel(), true, worker);
  predictor_.run(tally.panel(), worker, [&](Prediction seen) {
    const StepTally::Tally& own = tally.complete(seen);
    const double x = own.sums[0] / own.weight;
    add_to_tables(seen);
    for (const std::size_t at : speeds_) {
      trends_[at].add(seen, x, own.sums[1] / own.weight - x * x);
    }
  });
  for (const std::size_t at : speeds_) {
    if (examination_->questions[at].kind == Ask::kFrailty)
      frailty_ = tally.frailty();
  }
  finish(scores, worker);
}

void Examiner::finish(Scores& scores, const Worker& worker) {
  const Examination& examination = *examination_;
  scores.families.assign(2, {});
  for (std::size_t at = 0; at < tables_.size(); ++at) {
    if (longer_lags_ && examination.tables[at].kind == Kind::kLongerLags) {
      longer_lags_->add(process_, examination.plan, predictor_, tables_[at]);
    }
    finish_table(at, scores);
    worker.checkpoint();
  }
  scores.parts.clear();
  values_.clear();
  for (std::size_t at = 0; at < examination.questions.size(); ++at) {
    const Question& question = examination.questions[at];
    double value = answer(at);
    values_.push_back(value);
    if (question.kind == Ask::kDeviance) {
      value /= std::max(deviances_[question.table].freedom, 1.0);
    } else if (question.kind == Ask::kSpeed ||
               question.kind == Ask::kDuration) {
      value = std::abs(value);
    }
    scores.parts.push_back(value);
  }
  scores.parts.push_back(converged_ ? 0 : 1);
  if (!impossible_.empty() && !fitter_) {
    std::fill(scores.parts.begin(), scores.parts.end(),
              std::numeric_limits<double>::infinity());
  }
}

Findings Examiner::findings(const Scores& scores) const {
  Findings result{scores, values_, {}, impossible_};
  for (const ResidualTable& table : tables_)
    result.cells.push_back(table.cells());
  return result;
}

// Draws and scores replicates. An examiner points into itself, so each copy of
// a trial makes its own.
class ExaminerTrial {
 public:
  ExaminerTrial(const Examination& examination, const Process& truth)
      : examination_(&examination), simulator_(truth, examination.plan) {
    if (auto steps = StepTally::plan(examination, truth))
      tally_.emplace(examination, std::move(steps));
  }
  ExaminerTrial(const ExaminerTrial& other)
      : examination_(other.examination_),
        simulator_(other.simulator_),
        tally_(other.tally_) {}
  ExaminerTrial& operator=(const ExaminerTrial&) = delete;

  void operator()(Stream& stream, Scores& scores, const Worker& worker) {
    if (!examiner_) examiner_ = std::make_unique<Examiner>(*examination_);
    if (tally_) {
      examiner_->score(*tally_, stream, scores, worker);
    } else {
      simulator_(stream, data_, worker);
      examiner_->score(data_, true, scores, worker);
    }
  }

 private:
  const Examination* examination_;
  Simulator simulator_;
  std::optional<StepTally> tally_;
  std::unique_ptr<Examiner> examiner_;
  Panel data_;
};

}  // namespace

Findings examine(const Examination& examination, const Panel& data,
                 const Worker& worker) {
  Examiner examiner(examination);
  Scores scores;
  examiner.score(data, false, scores, worker);
  return examiner.findings(scores);
}

Resampled examine_replicates(const Examination& examination,
                             const Process& truth, const Scores& observed,
                             const Replicates& replicates,
                             const Execution& execution) {
  return run_trials(ExaminerTrial(examination, truth), observed, replicates,
                    execution);
}

}  // namespace ergodic
