#include "convert_dense.h"
#include "convert_solver.h"
#include "core/chain/routes.h"
#include "core/spectrum/mixing.h"

namespace {

// Checks `stationary` and `starts` against the matrix, and gives the starts.
std::vector<int> as_starts(SEXP matrix, const Rcpp::NumericVector& stationary,
                           const Rcpp::IntegerVector& starts) {
  const Rcpp::IntegerVector shape =
      Rf_getAttrib(matrix, Rf_isS4(matrix) ? Rf_install("Dim") : R_DimSymbol);
  ergodic::require(
      shape.size() == 2 && shape[0] == stationary.size() &&
          shape[1] == stationary.size() && starts.size() > 0,
      "The matrix, its distribution and the starts do not fit together.");
  return ergodic::as_indices(starts, shape[0]);
}

}  // namespace

// A dense matrix is squared, and a sparse one is stepped.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mixing_time(SEXP matrix, const Rcpp::NumericVector& stationary,
                           const Rcpp::IntegerVector& starts, double eps,
                           const Rcpp::List& solver) {
  const std::vector<int> from = as_starts(matrix, stationary, starts);
  const ergodic::MixingTime time =
      Rf_isS4(matrix)
          ? ergodic::mixing_time_by_stepping(
                ergodic::as_sparse_rows(matrix), ergodic::as_vector(stationary),
                from, eps, ergodic::as_settings(solver))
          : ergodic::mixing_time_by_squaring(
                ergodic::as_matrix(matrix), ergodic::as_vector(stationary),
                from, eps, ergodic::as_search_settings(solver));
  return Rcpp::List::create(Rcpp::Named("steps") = time.steps,
                            Rcpp::Named("reached") = time.reached);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_mixing_curve(SEXP matrix,
                                     const Rcpp::NumericVector& stationary,
                                     const Rcpp::IntegerVector& starts,
                                     double stride, int n_times,
                                     const Rcpp::List& solver) {
  const std::vector<int> from = as_starts(matrix, stationary, starts);
  ergodic::require(stride >= 1 && std::isfinite(stride) && n_times >= 1,
                   "The grid of times is empty.");
  const ergodic::SolverSettings settings = ergodic::as_search_settings(solver);
  return ergodic::as_r_vector(
      Rf_isS4(matrix)
          ? ergodic::distances_by_stepping(
                ergodic::as_sparse_rows(matrix), ergodic::as_vector(stationary),
                from, {stride, n_times}, settings.execution)
          : ergodic::distances_by_squaring(ergodic::as_matrix(matrix),
                                           ergodic::as_vector(stationary), from,
                                           {stride, n_times}, settings));
}

// The fewest moves from each state to `target`, or -1.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_steps_to(SEXP matrix, int target) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  return ergodic::steps_from(ergodic::incoming_moves(chain),
                             {ergodic::as_index(target, chain.n_states())});
}
