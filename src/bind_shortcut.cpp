// Each binding gives NULL where its shortcut does not apply.
#include "convert_dense.h"
#include "convert_solver.h"
#include "core/solve/dense_shortcut.h"

using ergodic::as_dense_chain;

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_stationary(SEXP matrix, const Rcpp::List& solver) {
  const std::optional<ergodic::Vector> stationary =
      ergodic::shortcut_stationary(as_dense_chain(matrix),
                                   ergodic::as_settings(solver));
  if (!stationary) return R_NilValue;
  return ergodic::as_r_vector(*stationary);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_times(SEXP matrix, const Rcpp::IntegerVector& target,
                        const Rcpp::List& solver) {
  const std::optional<ergodic::Vector> times = ergodic::shortcut_times(
      as_dense_chain(matrix), ergodic::as_flags(target, Rf_nrows(matrix)),
      ergodic::as_settings(solver));
  if (!times) return R_NilValue;
  return ergodic::as_r_vector(*times);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_entry(SEXP matrix, const Rcpp::IntegerVector& target,
                        const Rcpp::List& solver) {
  const std::optional<ergodic::Matrix> chances = ergodic::shortcut_entry(
      as_dense_chain(matrix), ergodic::as_flags(target, Rf_nrows(matrix)),
      ergodic::as_settings(solver));
  if (!chances) return R_NilValue;
  return ergodic::as_r_matrix(*chances);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_committor(SEXP matrix, const Rcpp::IntegerVector& target,
                            const Rcpp::IntegerVector& avoid,
                            const Rcpp::List& solver) {
  const std::optional<ergodic::Vector> chances = ergodic::shortcut_committor(
      as_dense_chain(matrix), ergodic::as_flags(target, Rf_nrows(matrix)),
      ergodic::as_flags(avoid, Rf_nrows(matrix)), ergodic::as_settings(solver));
  if (!chances) return R_NilValue;
  return ergodic::as_r_vector(*chances);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_pairs(SEXP matrix, const Rcpp::List& solver) {
  const std::optional<ergodic::Matrix> times = ergodic::shortcut_pairs(
      as_dense_chain(matrix), ergodic::as_search_settings(solver));
  if (!times) return R_NilValue;
  return ergodic::as_r_matrix(*times);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_shortcut_kemeny(SEXP matrix, const Rcpp::List& solver) {
  const std::optional<double> constant = ergodic::shortcut_kemeny(
      as_dense_chain(matrix), ergodic::as_search_settings(solver));
  return constant ? Rcpp::wrap(*constant) : R_NilValue;
}
