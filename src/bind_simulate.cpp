#include "convert_model.h"
#include "core/model/simulate.h"

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_simulate(const Rcpp::List& table,
                                 const Rcpp::IntegerVector& starts,
                                 const Rcpp::NumericVector& lengths,
                                 const Rcpp::NumericVector& key,
                                 const Rcpp::List& execution) {
  ergodic::require(starts.size() == lengths.size(), "Each path needs a start.");
  const ergodic::Model model = ergodic::as_model(table);
  std::vector<std::int64_t> sizes;
  std::int64_t total = 0;
  for (const double length : lengths) {
    ergodic::require(length >= 1, "A path has at least one state.");
    sizes.push_back(ergodic::as_count(length));
    total = ergodic::as_count(static_cast<double>(total) + length);
  }
  Rcpp::IntegerVector codes = Rcpp::no_init(total);
  ergodic::simulate_paths(
      model, ergodic::as_indices(starts, model.n_histories()), sizes,
      ergodic::as_key(key), ergodic::as_execution(execution), codes.begin());
  return codes;
}
