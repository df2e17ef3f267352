#include "convert_dense.h"
#include "convert_solver.h"
#include "core/chain/dense_rows.h"
#include "core/chain/reversal.h"
#include "core/solve/shifted_inverse.h"
#include "core/solve/stationary.h"
#include "core/spectrum/gap.h"
#include "core/spectrum/perron.h"
#include "core/spectrum/powers.h"
#include "core/spectrum/pseudo_gap.h"
#include "core/support/spectral_radius.h"

namespace {

// A chain that is checked to be irreducible, with its stationary distribution.
struct Irreducible {
  Irreducible(SEXP matrix, const Rcpp::List& solver)
      : rows(ergodic::as_sparse_rows(matrix)),
        settings(ergodic::as_search_settings(solver)) {
    ergodic::require(ergodic::find_classes(rows).count() == 1,
                     "The chain is not irreducible.");
    stationary = ergodic::irreducible_stationary(rows, settings);
  }
  ergodic::SparseRows rows;
  ergodic::SolverSettings settings;
  ergodic::Stationary stationary;
};

Rcpp::List as_r_gap(const ergodic::Gap& gap) {
  return Rcpp::List::create(
      Rcpp::Named("value") = gap.value,
      Rcpp::Named("report") = ergodic::as_r_report(gap.report));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
bool cpp_is_reversible(SEXP matrix, double tolerance) {
  return ergodic::is_reversible(ergodic::as_sparse_rows(matrix), tolerance);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_time_reversal(SEXP matrix, const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  const ergodic::SparseRows reversal =
      ergodic::time_reversal(chain.rows, chain.stationary.mass);
  return Rcpp::List::create(
      Rcpp::Named("offsets") = reversal.offsets,
      Rcpp::Named("to") = ergodic::as_positions(reversal.columns),
      Rcpp::Named("value") = reversal.values,
      Rcpp::Named("report") = ergodic::as_r_report(chain.stationary.report));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_reversible_gap(SEXP matrix, bool dense,
                              const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  ergodic::Gap gap = ergodic::reversible_gap(chain.rows, chain.stationary.mass,
                                             dense, chain.settings);
  gap.report.converged =
      gap.report.converged && chain.stationary.report.converged;
  return as_r_gap(gap);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_transient_gap(SEXP matrix, const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::PerronGap gap = ergodic::transient_gap(
      chain, ergodic::find_classes(chain), ergodic::as_search_settings(solver));
  return as_r_gap({gap.upper, gap.report});
}

// A lower and an upper bound.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_kazakos_distance(SEXP first, SEXP second,
                                         const Rcpp::List& solver) {
  const ergodic::SparseRows p = ergodic::as_sparse_rows(first);
  const ergodic::SparseRows q = ergodic::as_sparse_rows(second);
  ergodic::require(p.n_states() == q.n_states(), "The chains differ in size.");
  const ergodic::PerronGap gap =
      ergodic::kazakos_distance(p, q, ergodic::as_search_settings(solver));
  return {gap.lower, gap.upper};
}

// The matrix A of gap.h, for P^(2^level).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_centred_square(SEXP matrix, int level,
                                       const Rcpp::List& solver) {
  ergodic::require(level >= 0, "The level is negative.");
  Irreducible chain(matrix, solver);
  // No square is needed twice.
  chain.settings.max_bytes = 0;
  ergodic::Powers powers(ergodic::rows_to_matrix(chain.rows), chain.settings);
  return ergodic::as_r_matrix(
      ergodic::centred(*powers.square(level), chain.stationary.mass));
}

// The logarithm of the spectral radius, or with `bound` an upper bound on it.
// [[Rcpp::export(rng = false)]]
double cpp_log_radius(const Rcpp::NumericMatrix& matrix, bool bound,
                      const Rcpp::List& solver) {
  ergodic::require(matrix.nrow() == matrix.ncol() && matrix.nrow() > 0,
                   "The matrix has a wrong shape.");
  return (bound ? ergodic::log_radius_bound : ergodic::log_radius)(
      ergodic::as_matrix(matrix),
      ergodic::as_search_settings(solver).execution);
}

// A pointer for cpp_apply_inverse(), or NULL if factoring would pass a limit.
// [[Rcpp::export(rng = false)]]
SEXP cpp_shifted_inverse(SEXP matrix, double shift, const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  auto inverse = std::make_unique<ergodic::ShiftedInverse>(
      chain.rows, chain.stationary.mass, shift, chain.settings);
  if (!inverse->is_factored()) return R_NilValue;
  return Rcpp::XPtr<ergodic::ShiftedInverse>(inverse.release());
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_apply_inverse(SEXP pointer,
                                      const std::vector<double>& x,
                                      bool transposed) {
  const Rcpp::XPtr<ergodic::ShiftedInverse> inverse(pointer);
  ergodic::require(x.size() == inverse->size(),
                   "The vector has a wrong length.");
  return inverse->apply(x, transposed);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pseudo_gap(SEXP matrix, double tolerance,
                          const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  const ergodic::PseudoGap gap = ergodic::pseudo_spectral_gap(
      ergodic::rows_to_matrix(chain.rows), chain.stationary.mass, {tolerance},
      chain.settings);
  return Rcpp::List::create(Rcpp::Named("value") = gap.value,
                            Rcpp::Named("k") = gap.k,
                            Rcpp::Named("upper") = gap.upper,
                            Rcpp::Named("evaluations") = gap.evaluations);
}
