#include "convert.h"
#include "core/chain/classes.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_classes(SEXP matrix) {
  const ergodic::Classes classes =
      ergodic::find_classes(ergodic::as_sparse_rows(matrix));
  return Rcpp::List::create(
      Rcpp::Named("of_state") = ergodic::as_positions(classes.of_state),
      Rcpp::Named("closed") = classes.closed,
      Rcpp::Named("period") = classes.period);
}

// Comparing in R would take half the memory of the matrix again.
// [[Rcpp::export(rng = false)]]
double cpp_count_positive(SEXP matrix) {
  ergodic::require(TYPEOF(matrix) == REALSXP, "The matrix is not numeric.");
  const double* const first = REAL_RO(matrix);
  return static_cast<double>(std::count_if(first, first + Rf_xlength(matrix),
                                           [](double x) { return x > 0; }));
}
