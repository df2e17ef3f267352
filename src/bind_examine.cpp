#include <algorithm>

#include "convert_panel.h"
#include "convert_resampling.h"
#include "core/examine/examiner.h"
#include "core/examine/prevalence.h"
#include "core/panel/simulator.h"

namespace {

using ergodic::kMisfit;
using ergodic::require;
using Ask = ergodic::Question::Kind;
using Kind = ergodic::Strata::Kind;

// The result of new_strata() in R.
ergodic::Strata as_strata(const Rcpp::List& list,
                          const ergodic::Examination& examination) {
  ergodic::Strata strata;
  strata.kind = static_cast<Kind>(ergodic::as_index(
      Rcpp::as<int>(list["kind"]), static_cast<int>(Kind::kLongerLags) + 1));
  strata.n_strata = Rcpp::as<int>(list["size"]);
  strata.of_row = ergodic::as_optional_indices(list["of_row"], strata.n_strata);
  strata.breaks = Rcpp::as<std::vector<double>>(list["breaks"]);
  strata.relative = Rcpp::as<bool>(list["relative"]);
  strata.clustered = Rcpp::as<bool>(list["clustered"]);
  strata.family = strata.kind == Kind::kState ? 0 : 1;
  const int n_breaks = static_cast<int>(strata.breaks.size());
  require(std::is_sorted(strata.breaks.begin(), strata.breaks.end()), kMisfit);
  if (strata.kind == Kind::kLongerLags) {
    require(n_breaks == strata.n_strata && n_breaks > 0 &&
                strata.breaks[0] > 1 && !examination.shared.kinds.empty(),
            kMisfit);
  } else if (strata.kind == Kind::kStay) {
    require(n_breaks + 1 == strata.n_strata, kMisfit);
  } else if (strata.kind >= Kind::kState) {
    require(strata.n_strata == examination.process.n_recorded, kMisfit);
  } else {
    require(strata.of_row.size() == examination.plan.panel.rows.size(),
            kMisfit);
  }
  return strata;
}

// The result of new_question() in R.
ergodic::Question as_question(const Rcpp::List& list,
                              const ergodic::Examination& examination) {
  ergodic::Question question;
  question.kind = static_cast<Ask>(ergodic::as_index(
      Rcpp::as<int>(list["kind"]), static_cast<int>(Ask::kFrailty) + 1));
  question.values = Rcpp::as<std::vector<double>>(list["values"]);
  if (question.kind < Ask::kSpeed) {
    question.table =
        ergodic::as_index(Rcpp::as<int>(list["table"]),
                          static_cast<int>(examination.tables.size()));
  }
  require(question.kind != Ask::kSpeed ||
              question.values.size() == examination.plan.panel.rows.size(),
          kMisfit);
  return question;
}

// The result of new_examination() in R.
ergodic::Examination as_examination(const Rcpp::List& list) {
  ergodic::Examination result;
  result.process = ergodic::as_process(list["process"]);
  if (Rcpp::as<bool>(list["refit"])) {
    result.theta = ergodic::as_theta(list["process"]);
  }
  result.reversible = Rcpp::as<bool>(list["reversible"]);
  result.sparse = Rcpp::as<bool>(list["sparse"]);
  result.plan = ergodic::as_plan(list["panel"], result.process);
  const std::vector<ergodic::Row>& rows = result.plan.panel.rows;

  // Each kind of visit is like one of its rows, but for its lag.
  const Rcpp::List shared = list["shared"];
  const std::vector<int> examples =
      ergodic::as_indices(shared["row"], static_cast<int>(rows.size()));
  const std::vector<double> lags = shared["lag"];
  require(lags.size() == examples.size(), kMisfit);
  for (std::size_t kind = 0; kind < lags.size(); ++kind) {
    require(lags[kind] > 0 && result.process.direct, kMisfit);
    result.shared.rows.push_back(rows[examples[kind]]);
    result.shared.rows.back().lag = lags[kind];
  }
  result.shared.kinds = ergodic::as_optional_indices(
      shared["kind"], static_cast<int>(lags.size()));
  require(
      result.shared.kinds.empty() || result.shared.kinds.size() == rows.size(),
      kMisfit);
  for (const SEXP table : Rcpp::List(list["tables"])) {
    result.tables.push_back(as_strata(table, result));
  }
  for (const SEXP question : Rcpp::List(list["questions"])) {
    result.questions.push_back(as_question(question, result));
  }
  return result;
}

Rcpp::List from_cells(const std::vector<ergodic::TableCell>& cells) {
  const R_xlen_t size = static_cast<R_xlen_t>(cells.size());
  Rcpp::IntegerVector stratum(size);
  Rcpp::IntegerVector from(size);
  Rcpp::IntegerVector to(size);
  Rcpp::NumericVector observed(size);
  Rcpp::NumericVector expected(size);
  for (R_xlen_t at = 0; at < size; ++at) {
    stratum[at] = cells[at].stratum + 1;
    from[at] = cells[at].from + 1;
    to[at] = cells[at].to + 1;
    observed[at] = cells[at].observed;
    expected[at] = cells[at].expected;
  }
  return Rcpp::List::create(Rcpp::Named("stratum") = stratum,
                            Rcpp::Named("from") = from, Rcpp::Named("to") = to,
                            Rcpp::Named("observed") = observed,
                            Rcpp::Named("expected") = expected);
}

}  // namespace

// The `stratum` of an impossible move is its row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_examine(const Rcpp::List& examination) {
  const ergodic::Examination own = as_examination(examination);
  const ergodic::Findings findings = ergodic::examine(
      own, ergodic::as_panel(examination["panel"], own.process),
      {0, [] { Rcpp::checkUserInterrupt(); }});
  Rcpp::List cells;
  for (const std::vector<ergodic::TableCell>& table : findings.cells) {
    cells.push_back(from_cells(table));
  }
  return Rcpp::List::create(
      Rcpp::Named("scores") = ergodic::from_scores(findings.scores),
      Rcpp::Named("values") = findings.values, Rcpp::Named("cells") = cells,
      Rcpp::Named("impossible") = from_cells(findings.impossible));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_examine_replicates(const Rcpp::List& examination,
                                  const Rcpp::List& truth,
                                  const Rcpp::List& observed,
                                  const Rcpp::NumericVector& key,
                                  const Rcpp::NumericVector& range,
                                  const Rcpp::List& execution) {
  const ergodic::Examination own = as_examination(examination);
  const ergodic::Process source = ergodic::as_process(truth);
  require(
      source.n_true() == own.process.n_true() &&
          source.n_recorded == own.process.n_recorded &&
          source.moves.n_regimes() == own.process.moves.n_regimes() &&
          source.initial.n_regimes() == own.process.initial.n_regimes() &&
          source.initial.cells.n_rows() == own.process.initial.cells.n_rows() &&
          source.records.n_rows() == own.process.records.n_rows(),
      "The two models must share their states and regimes.");
  return ergodic::from_resampled(ergodic::examine_replicates(
      own, source, ergodic::as_scores(observed),
      ergodic::as_replicates(key, range), ergodic::as_execution(execution)));
}

// The shares of the states of `panel` at `times`, as the parts of its scores.
// `ends` has the time of each of its rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_prevalence(const Rcpp::List& process, const Rcpp::List& panel,
                          const std::vector<double>& ends,
                          const std::vector<double>& times) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Plan plan = ergodic::as_plan(panel, model);
  require(ends.size() == plan.panel.rows.size(), kMisfit);
  ergodic::Scores scores;
  ergodic::Prevalence(model, plan, ends, times)
      .estimate(ergodic::as_panel(panel, model), scores.parts);
  return ergodic::from_scores(scores);
}

// The same for data sets that are drawn from `process`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_prevalence_replicates(
    const Rcpp::List& process, const Rcpp::List& panel,
    const std::vector<double>& ends, const std::vector<double>& times,
    const Rcpp::List& observed, const Rcpp::NumericVector& key,
    const Rcpp::NumericVector& range, const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Plan plan = ergodic::as_plan(panel, model);
  require(ends.size() == plan.panel.rows.size(), kMisfit);
  return ergodic::from_resampled(ergodic::resample<ergodic::Panel>(
      ergodic::Simulator(model, plan),
      [prevalence = ergodic::Prevalence(model, plan, ends, times)](
          const ergodic::Panel& data, ergodic::Scores& scores) mutable {
        prevalence.estimate(data, scores.parts);
      },
      ergodic::as_scores(observed), ergodic::as_replicates(key, range),
      ergodic::as_execution(execution)));
}
