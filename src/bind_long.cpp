// The rows of a long table: the `unit` of each, from 1, and its `time`.
#include "convert.h"
#include "core/data/long_table.h"

namespace {

ergodic::TimeColumn as_times(SEXP time, R_xlen_t n_rows) {
  ergodic::require(Rf_xlength(time) == n_rows, "Each row needs a time.");
  if (TYPEOF(time) == INTSXP) return {INTEGER_RO(time), nullptr, n_rows};
  ergodic::require(TYPEOF(time) == REALSXP, "Times must be numbers.");
  return {nullptr, REAL_RO(time), n_rows};
}

}  // namespace

// The `least` and the `most` of the times, and whether all are `whole` numbers.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_survey_times(SEXP time) {
  const ergodic::TimeSurvey survey =
      ergodic::survey_times(as_times(time, Rf_xlength(time)));
  return Rcpp::List::create(Rcpp::Named("least") = survey.span.first,
                            Rcpp::Named("most") = survey.span.last,
                            Rcpp::Named("whole") = survey.whole);
}

// The `first` and `last` time of each unit (Inf and -Inf if it has no row), and
// whether the rows are `laid_out` as paths already.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_unit_spans(const Rcpp::IntegerVector& unit, SEXP time,
                          int n_units, double step) {
  ergodic::require(n_units >= 0, "Unknown unit.");
  const ergodic::UnitSpans found = ergodic::unit_spans(
      unit.begin(), as_times(time, unit.size()), n_units, step);
  Rcpp::NumericVector first = Rcpp::no_init(n_units);
  Rcpp::NumericVector last = Rcpp::no_init(n_units);
  for (int at = 0; at < n_units; ++at) {
    first[at] = found.spans[at].first;
    last[at] = found.spans[at].last;
  }
  return Rcpp::List::create(Rcpp::Named("first") = first,
                            Rcpp::Named("last") = last,
                            Rcpp::Named("laid_out") = found.laid_out);
}

// Puts each row's `state` in its unit's path, which starts at the time `first`
// and has `lengths` periods of `step`. Gives the `codes`, with the fields of
// ergodic::Placement.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_place_states(const Rcpp::IntegerVector& unit, SEXP time,
                            const Rcpp::IntegerVector& state,
                            const Rcpp::NumericVector& first,
                            const Rcpp::NumericVector& lengths, double step) {
  ergodic::require(
      state.size() == unit.size() && first.size() == lengths.size(),
      "The columns differ in length.");
  std::vector<ergodic::PathPlace> paths;
  paths.reserve(first.size());
  std::int64_t total = 0;
  for (R_xlen_t at = 0; at < first.size(); ++at) {
    paths.push_back({first[at], lengths[at], total});
    total += ergodic::as_count(lengths[at]);
  }
  Rcpp::IntegerVector codes(total);
  const ergodic::Placement placed = ergodic::place_states(
      unit.begin(), as_times(time, unit.size()), state.begin(), paths, step,
      NA_INTEGER, codes.begin());
  return Rcpp::List::create(
      Rcpp::Named("codes") = codes,
      Rcpp::Named("gaps") = static_cast<double>(placed.gaps),
      Rcpp::Named("off_step") = static_cast<double>(placed.off_step),
      Rcpp::Named("repeated") = static_cast<double>(placed.repeated));
}

// [[Rcpp::export(rng = false)]]
double cpp_first_reversal(const Rcpp::IntegerVector& unit, SEXP time) {
  return static_cast<double>(
      ergodic::first_reversal(unit.begin(), as_times(time, unit.size())));
}
