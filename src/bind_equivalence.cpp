#include "convert.h"
#include "core/equivalence/chance_limit.h"
#include "core/equivalence/ratio_interval.h"
#include "core/equivalence/row_interval.h"

namespace {

// Clopper and Pearson's limit, for a number of trials that was fixed. The other
// limit takes over where the beta quantile would lose its accuracy.
double fixed_limit(double hits, double trials, double surprise) {
  if (hits >= trials) return 1;
  if (trials > 1e9 || surprise > 50) {
    return ergodic::anytime_limit(hits, trials, surprise);
  }
  return R::qbeta(std::exp(-surprise), hits + 1, trials - hits, 0, 0);
}

}  // namespace

// `counts` follow the positive entries of `matrix`, row by row. `surprises` are
// for the lower and the upper limits. With a `tolerance`, the result is the
// moves that each of `states` needs, and otherwise their limits.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_row_limits(SEXP matrix,
                                   const Rcpp::NumericVector& counts,
                                   const Rcpp::NumericVector& forbidden,
                                   const Rcpp::IntegerVector& states,
                                   const Rcpp::NumericVector& surprises,
                                   bool fixed_totals, double tolerance,
                                   const Rcpp::List& execution) {
  const ergodic::SparseRows reference = ergodic::as_sparse_rows(matrix);
  ergodic::require(counts.size() == reference.n_cells() &&
                       forbidden.size() == reference.n_states() &&
                       surprises.size() == 2,
                   "The counts do not match the reference.");
  const ergodic::Execution run = ergodic::as_execution(execution);
  const std::vector<int> rows =
      ergodic::as_indices(states, reference.n_states());
  const int size = static_cast<int>(rows.size());
  const bool forecast = !std::isnan(tolerance);
  Rcpp::NumericMatrix result(size, forecast ? 1 : 2);
  for (int i = 0; i < size; ++i) {
    const int begin = reference.begin(rows[i]);
    const int end = reference.end(rows[i]);
    const ergodic::ObservedRow row{
        {reference.values.begin() + begin, reference.values.begin() + end},
        {counts.begin() + begin, counts.begin() + end},
        end - begin < reference.n_states(),
        forbidden[rows[i]]};
    const ergodic::ChanceLimit limit =
        fixed_totals && end - begin <= ergodic::kMostEnumerated
            ? fixed_limit
            : ergodic::anytime_limit;
    if (forecast) {
      result(i, 0) = ergodic::moves_needed(
          row, limit, {surprises[1], surprises[0], tolerance});
    } else {
      result(i, 0) = ergodic::lower_distance(row, limit, surprises[0]);
      result(i, 1) = ergodic::upper_distance(row, limit, surprises[1]);
    }
    run.report(static_cast<double>(i) / size);
  }
  return result;
}

// The same for the ratios of `cells` (list of `p`, `n` and `total`).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_ratio_limits(const Rcpp::List& cells,
                                     const Rcpp::NumericVector& surprises,
                                     bool fixed_totals, double tolerance,
                                     const Rcpp::List& execution) {
  const Rcpp::NumericVector chances = cells["p"];
  const Rcpp::NumericVector hits = cells["n"];
  const Rcpp::NumericVector totals = cells["total"];
  const int size = static_cast<int>(chances.size());
  ergodic::require(
      hits.size() == size && totals.size() == size && surprises.size() == 2,
      "The counts do not match the reference.");
  const ergodic::Execution run = ergodic::as_execution(execution);
  const ergodic::ChanceLimit limit =
      fixed_totals ? fixed_limit : ergodic::anytime_limit;
  const ergodic::IntervalSettings settings{surprises[1], surprises[0],
                                           tolerance};
  const bool forecast = !std::isnan(tolerance);
  Rcpp::NumericMatrix result(size, forecast ? 1 : 2);
  for (int i = 0; i < size; ++i) {
    const ergodic::ObservedCell cell{chances[i], hits[i], totals[i]};
    if (forecast) {
      result(i, 0) = ergodic::moves_needed(cell, limit, settings);
    } else {
      const ergodic::RatioInterval interval =
          ergodic::ratio_interval(cell, limit, settings);
      result(i, 0) = interval.lower;
      result(i, 1) = interval.upper;
    }
    run.report(static_cast<double>(i) / size);
  }
  return result;
}
