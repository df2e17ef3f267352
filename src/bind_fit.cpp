#include <cmath>

#include "convert_dense.h"
#include "convert_fit.h"
#include "core/fit/rate_fitter.h"
#include "core/fit/reversible.h"

namespace {

ergodic::FitSettings as_fit_settings(int max_iterations) {
  ergodic::FitSettings settings;
  settings.max_iterations = max_iterations;
  settings.checkpoint = [] { Rcpp::checkUserInterrupt(); };
  return settings;
}

// `moves` has the columns `from`, `to`, `lag` and `weight`.
std::vector<ergodic::Interval> as_intervals(const Rcpp::List& moves,
                                            int n_states) {
  const Rcpp::IntegerVector from = moves["from"];
  const Rcpp::IntegerVector to = moves["to"];
  const Rcpp::NumericVector lag = moves["lag"];
  const Rcpp::NumericVector weight = moves["weight"];
  const R_xlen_t size = from.size();
  ergodic::require(
      to.size() == size && lag.size() == size && weight.size() == size,
      "The intervals have columns of different lengths.");
  std::vector<ergodic::Interval> intervals(size);
  for (R_xlen_t i = 0; i < size; ++i) {
    ergodic::require(
        lag[i] >= 0 && weight[i] >= 0 && std::isfinite(lag[i] + weight[i]),
        "A lag or a weight is negative, or not finite.");
    intervals[i] = {ergodic::as_index(from[i], n_states),
                    ergodic::as_index(to[i], n_states), lag[i], weight[i]};
  }
  return intervals;
}

}  // namespace

// `start` is empty for crude rates. `units` numbers the unit of each of `moves`
// up to `n_units`, which is zero unless their scores are wanted.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_rates(const Rcpp::List& pattern, const Rcpp::List& moves,
                         const Rcpp::NumericVector& start,
                         const Rcpp::IntegerVector& units, int n_units,
                         int max_iterations) {
  const ergodic::RatePattern rates = ergodic::as_rate_pattern(pattern);
  const std::vector<ergodic::Interval> intervals =
      as_intervals(moves, rates.n_states);
  ergodic::require(
      n_units == 0 || units.size() == static_cast<R_xlen_t>(intervals.size()),
      "Each interval needs a unit.");
  const ergodic::Vector first = ergodic::as_vector(start);
  ergodic::require(first.size() == 0 || (first.size() == rates.n_rates() &&
                                         (first.array() >= 0).all()),
                   "The start does not fit the pattern of rates.");
  ergodic::RateFitter fitter(rates);
  fitter.set_data(intervals);
  const ergodic::FitSettings settings = as_fit_settings(max_iterations);
  const ergodic::FitStatus status =
      first.size() == 0 ? fitter.fit(settings) : fitter.fit(first, settings);
  const ergodic::RateDerivatives& at_fit = fitter.derivatives();
  return Rcpp::List::create(
      Rcpp::Named("rates") = ergodic::as_r_vector(fitter.rates()),
      Rcpp::Named("converged") = status.converged,
      Rcpp::Named("iterations") = status.iterations,
      Rcpp::Named("log_likelihood") = status.log_likelihood,
      Rcpp::Named("gradient") = ergodic::as_r_vector(at_fit.gradient),
      Rcpp::Named("information") = ergodic::as_r_matrix(at_fit.information),
      Rcpp::Named("unit_scores") = ergodic::as_r_matrix(
          n_units == 0 ? ergodic::Matrix()
                       : fitter.likelihood().unit_scores(
                             fitter.rates(), intervals,
                             ergodic::as_indices(units, n_units), n_units)),
      Rcpp::Named("ceiling") = fitter.ceiling(),
      Rcpp::Named("mean_lag") = fitter.mean_lag());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_reversible(SEXP counts, int max_iterations) {
  ergodic::ReversibleFitter fitter;
  const ergodic::FitStatus status = fitter.fit(ergodic::as_sparse_rows(counts),
                                               as_fit_settings(max_iterations));
  const ergodic::SparseRows& chain = fitter.chain();
  return Rcpp::List::create(
      Rcpp::Named("offsets") = chain.offsets,
      Rcpp::Named("to") = ergodic::as_positions(chain.columns),
      Rcpp::Named("value") = chain.values,
      Rcpp::Named("converged") = status.converged,
      Rcpp::Named("iterations") = status.iterations);
}
