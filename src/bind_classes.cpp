#include "convert.h"
#include "core/chain/classes.h"
#include "core/support/simd.h"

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
  const R_xlen_t size = Rf_xlength(matrix);
  // Each comparison of a pair gives -1 where it holds.
  decltype(ergodic::Double2{} > 0) pairs{};
  for (R_xlen_t i = 1; i < size; i += 2) {
    pairs -= ergodic::Double2{first[i - 1], first[i]} > 0;
  }
  const bool last = size % 2 == 1 && first[size - 1] > 0;
  return static_cast<double>(pairs[0] + pairs[1] + (last ? 1 : 0));
}
