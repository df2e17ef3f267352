#include "convert_dense.h"
#include "core/model/continuous.h"

// The chains over each of `times`, one below another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_transition_matrices(const Rcpp::NumericMatrix& rates,
                                            const std::vector<double>& times,
                                            const Rcpp::List& execution) {
  const Eigen::Index n = rates.nrow();
  ergodic::require(n > 0 && n == rates.ncol(), "The rates must be square.");
  const ergodic::Matrix generator = ergodic::as_matrix(rates);
  const ergodic::Execution run = ergodic::as_execution(execution);
  ergodic::Matrix stacked(n * static_cast<Eigen::Index>(times.size()), n);
  for (Eigen::Index i = 0; i * n < stacked.rows(); ++i) {
    run.report(static_cast<double>(i) / static_cast<double>(times.size()));
    stacked.middleRows(i * n, n) =
        ergodic::transition_matrix(generator, times[i], run);
  }
  return ergodic::as_r_matrix(stacked);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_nearest_generator(const Rcpp::NumericMatrix& chain,
                                          const Rcpp::List& execution) {
  ergodic::require(chain.nrow() > 0 && chain.nrow() == chain.ncol(),
                   "The chain must be square.");
  return ergodic::as_r_matrix(ergodic::nearest_generator(
      ergodic::as_matrix(chain), ergodic::as_execution(execution)));
}

// NULL if there is none.
// [[Rcpp::export(rng = false)]]
SEXP cpp_principal_power(const Rcpp::NumericMatrix& chain, double power,
                         const Rcpp::List& execution) {
  ergodic::require(chain.nrow() > 0 && chain.nrow() == chain.ncol(),
                   "The chain must be square.");
  const std::optional<ergodic::Matrix> result = ergodic::principal_power(
      ergodic::as_matrix(chain), power, ergodic::as_execution(execution));
  return result ? SEXP(ergodic::as_r_matrix(*result)) : R_NilValue;
}
