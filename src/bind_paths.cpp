#include "convert.h"
#include "core/chain/simulate.h"

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_simulate(SEXP matrix, const Rcpp::IntegerVector& starts,
                                 const Rcpp::NumericVector& lengths,
                                 const Rcpp::NumericVector& key,
                                 const Rcpp::List& execution) {
  ergodic::require(starts.size() == lengths.size(), "Each path needs a start.");
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  std::vector<std::int64_t> sizes;
  std::int64_t total = 0;
  for (const double length : lengths) {
    ergodic::require(length >= 1, "A path has at least one state.");
    sizes.push_back(ergodic::as_count(length));
    total = ergodic::as_count(static_cast<double>(total) + length);
  }
  Rcpp::IntegerVector codes = Rcpp::no_init(total);
  ergodic::simulate_paths(chain, ergodic::as_indices(starts, chain.n_states()),
                          sizes, ergodic::as_key(key),
                          ergodic::as_execution(execution), codes.begin());
  return codes;
}
