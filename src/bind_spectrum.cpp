#include "convert_dense.h"
#include "convert_solver.h"
#include "core/chain/dense_rows.h"
#include "core/chain/reversal.h"
#include "core/solve/dense_sweeps.h"
#include "core/solve/stationary.h"
#include "core/spectrum/dense_gap.h"
#include "core/spectrum/gap.h"
#include "core/spectrum/gap_search.h"
#include "core/spectrum/lumping.h"
#include "core/spectrum/normal.h"
#include "core/spectrum/perron.h"
#include "core/spectrum/powers.h"
#include "core/spectrum/pseudo_gap.h"
#include "core/support/spectral_radius.h"
#include "core/support/vector_product.h"

namespace {

ergodic::SparseRows as_irreducible(SEXP matrix) {
  ergodic::SparseRows rows = ergodic::as_sparse_rows(matrix);
  ergodic::require(ergodic::find_classes(rows).count() == 1,
                   "The chain is not irreducible.");
  return rows;
}

// The stationary distribution, where a dense `matrix` mixes quickly.
std::optional<ergodic::ExtendedVector> quick_stationary(
    SEXP matrix, const ergodic::SolverSettings& settings) {
  if (Rf_isS4(matrix)) return std::nullopt;
  const std::optional<ergodic::Vector> mass = ergodic::swept_stationary(
      ergodic::as_dense_chain(matrix), settings.execution);
  if (!mass || mass->minCoeff() == 0) return std::nullopt;
  return ergodic::ExtendedVector(mass->data(), mass->data() + mass->size());
}

// An irreducible chain with its stationary distribution.
struct Irreducible {
  Irreducible(SEXP matrix, const Rcpp::List& solver)
      : rows(as_irreducible(matrix)),
        settings(ergodic::as_search_settings(solver)),
        stationary(ergodic::stationary_for_gaps(rows, settings)) {}
  ergodic::SparseRows rows;
  ergodic::SolverSettings settings;
  ergodic::Stationary stationary;
};

// `bounded` says that a value which has not converged is an upper bound.
Rcpp::List as_r_gap(ergodic::Gap gap, bool bounded = true) {
  gap.report.converged = gap.report.converged && bounded;
  return Rcpp::List::create(
      Rcpp::Named("value") = gap.value, Rcpp::Named("bounded") = bounded,
      Rcpp::Named("report") = ergodic::as_r_report(gap.report));
}

// For rows_matrix() in R.
Rcpp::List as_r_rows(const ergodic::SparseRows& rows) {
  return Rcpp::List::create(
      Rcpp::Named("offsets") = rows.offsets,
      Rcpp::Named("to") = ergodic::as_positions(rows.columns),
      Rcpp::Named("value") = rows.values);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
bool cpp_is_reversible(SEXP matrix, double tolerance) {
  return ergodic::is_reversible(ergodic::as_sparse_rows(matrix), tolerance);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_time_reversal(SEXP matrix, const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  return Rcpp::List::create(
      Rcpp::Named("rows") =
          as_r_rows(ergodic::time_reversal(chain.rows, chain.stationary.mass)),
      Rcpp::Named("report") = ergodic::as_r_report(chain.stationary.report));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_reversible_gap(SEXP matrix, bool dense,
                              const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  return as_r_gap(ergodic::reversible_gap(chain.rows, chain.stationary.mass,
                                          dense, chain.settings),
                  chain.stationary.report.converged);
}

// NULL unless the outermost eigenvalues settle the gap.
// [[Rcpp::export(rng = false)]]
SEXP cpp_dense_gap(SEXP matrix, const Rcpp::List& solver) {
  const ergodic::SolverSettings settings = ergodic::as_search_settings(solver);
  std::optional<double> gap;
  if (const auto mass = quick_stationary(matrix, settings)) {
    gap = ergodic::dense_gap(ergodic::as_dense_chain(matrix), *mass, settings);
  } else if (const Irreducible chain(matrix, solver);
             chain.stationary.report.converged) {
    gap = ergodic::dense_gap(ergodic::rows_to_matrix(chain.rows),
                             chain.stationary.mass, settings);
  }
  return gap ? Rcpp::wrap(*gap) : R_NilValue;
}

// NULL unless the chain is normal.
// [[Rcpp::export(rng = false)]]
SEXP cpp_normal_gap(SEXP matrix, const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  if (!ergodic::is_normal(chain.rows, chain.stationary.mass,
                          chain.settings.max_iteration_work / 10,
                          chain.settings.execution)) {
    return R_NilValue;
  }
  return as_r_gap(
      ergodic::singular_gap(chain.rows, chain.stationary.mass, chain.settings),
      chain.stationary.report.converged);
}

// NULL if no states can be merged.
// [[Rcpp::export(rng = false)]]
SEXP cpp_lump_equal_rows(SEXP matrix, const Rcpp::List& solver) {
  ergodic::SparseRows chain = as_irreducible(matrix);
  const int n_states = chain.n_states();
  const ergodic::LumpedChain lumped = ergodic::lump_equal_rows(
      std::move(chain), ergodic::as_search_settings(solver));
  if (lumped.chain.n_states() == n_states) return R_NilValue;
  return Rcpp::List::create(Rcpp::Named("rows") = as_r_rows(lumped.chain),
                            Rcpp::Named("removed_gap") = lumped.removed_gap);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_search_gap(SEXP matrix, const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  const ergodic::SearchedGap gap =
      ergodic::search_gap(chain.rows, chain.stationary, chain.settings);
  const char* routes[] = {"Arnoldi iteration",
                          "Arnoldi iteration round the unit circle",
                          "rate of decay", "unfinished search"};
  return Rcpp::List::create(
      Rcpp::Named("value") = gap.value, Rcpp::Named("error") = gap.error,
      Rcpp::Named("settled") = gap.route != ergodic::GapRoute::kNone,
      Rcpp::Named("method") = routes[static_cast<int>(gap.route)],
      Rcpp::Named("lower") = gap.lower, Rcpp::Named("upper") = gap.upper);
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

// One chain and then another, with the rows rescaled.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_compose(SEXP left, SEXP right,
                                const Rcpp::List& execution) {
  // Read by rows, R's matrices are their transposes.
  using Transpose = Eigen::Map<const ergodic::Matrix>;
  const int n = static_cast<int>(ergodic::as_dense_chain(left).rows());
  ergodic::require(ergodic::as_dense_chain(right).rows() == n,
                   "The matrices differ in size.");
  const ergodic::Matrix moves = ergodic::product(
      Transpose(REAL_RO(right), n, n), Transpose(REAL_RO(left), n, n),
      ergodic::as_execution(execution));
  ergodic::Vector sums = ergodic::Vector::Zero(n);
  ergodic::add_rows(moves, ergodic::Vector::Ones(n), sums);
  Rcpp::NumericMatrix result = Rcpp::no_init(n, n);
  for (int j = 0; j < n; ++j) {
    Eigen::Map<ergodic::Vector>(&result(0, j), n) =
        moves.row(j).transpose().cwiseQuotient(sums);
  }
  return result;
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

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pseudo_gap(SEXP matrix, double tolerance,
                          const Rcpp::List& solver) {
  const Irreducible chain(matrix, solver);
  const ergodic::PseudoGap gap = ergodic::pseudo_spectral_gap(
      ergodic::rows_to_matrix(chain.rows), chain.stationary.mass, {tolerance},
      chain.settings);
  return Rcpp::List::create(
      Rcpp::Named("value") = gap.value, Rcpp::Named("k") = gap.k,
      Rcpp::Named("upper") = gap.upper,
      Rcpp::Named("evaluations") = gap.evaluations,
      Rcpp::Named("converged") =
          gap.converged && chain.stationary.report.converged);
}
