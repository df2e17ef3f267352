#include <numeric>

#include "convert_panel.h"
#include "convert_resampling.h"
#include "core/identity/sign_flips.h"

namespace {

// The result of new_residuals() in R.
ergodic::Residuals as_residuals(const Rcpp::List& list) {
  ergodic::Residuals result;
  result.units = ergodic::as_matrix(list["units"]);
  result.errors = ergodic::as_matrix(list["errors"]);
  result.scales = Rcpp::as<std::vector<double>>(list["scales"]);
  result.n_parts = Rcpp::as<int>(list["n_parts"]);
  result.parts = ergodic::as_indices(list["parts"], result.n_parts);
  result.families = Rcpp::as<std::vector<int>>(list["families"]);
  result.items = ergodic::as_optional_indices(
      list["items"],
      std::accumulate(result.families.begin(), result.families.end(), 0));
  const std::size_t size = result.units.cols();
  ergodic::require(result.errors.cols() == result.units.cols() &&
                       result.scales.size() == size &&
                       result.parts.size() == size &&
                       result.items.size() == size,
                   "The residuals are damaged.");
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_residuals(const Rcpp::List& residuals) {
  return ergodic::from_scores(
      ergodic::score_residuals(as_residuals(residuals)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_flip_signs(const Rcpp::List& residuals,
                          const Rcpp::List& observed,
                          const Rcpp::NumericVector& key,
                          const Rcpp::NumericVector& range,
                          const Rcpp::List& execution) {
  return ergodic::from_resampled(ergodic::flip_signs(
      as_residuals(residuals), ergodic::as_scores(observed),
      ergodic::as_replicates(key, range), ergodic::as_execution(execution)));
}
