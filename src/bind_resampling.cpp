#include "convert.h"
#include "core/resampling/null_pool.h"

// The p-value of each data set in `observed`, and the details of the last. Both
// it and `replicates` hold the parts of one data set after those of another.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pool_test(const Rcpp::NumericVector& replicates,
                         const Rcpp::NumericVector& observed,
                         const std::vector<double>& weights) {
  const R_xlen_t n_parts = static_cast<R_xlen_t>(weights.size());
  ergodic::require(n_parts > 0 && replicates.size() % n_parts == 0 &&
                       observed.size() > 0 && observed.size() % n_parts == 0,
                   "Some statistics are missing.");
  const ergodic::NullPool pool(replicates.begin(), replicates.size() / n_parts,
                               weights);
  std::vector<double> p_values;
  for (R_xlen_t at = 0; at < observed.size(); at += n_parts) {
    if (p_values.size() % 64 == 63) Rcpp::checkUserInterrupt();
    p_values.push_back(pool.p_value(observed.begin() + at));
  }
  const double* const last = observed.end() - n_parts;
  return Rcpp::List::create(Rcpp::Named("p_value") = p_values,
                            Rcpp::Named("scores") = pool.scores(last),
                            Rcpp::Named("ranks") = pool.ranks(last));
}
