#include "convert_dense.h"
#include "convert_solver.h"
#include "core/solve/dense_sweeps.h"
#include "core/solve/hitting.h"
#include "core/solve/hitting_pairs.h"
#include "core/solve/hitting_table.h"
#include "core/solve/kemeny.h"
#include "core/solve/total_reward.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hitting_times(SEXP matrix, const Rcpp::IntegerVector& target,
                             const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::HittingTimes result =
      ergodic::hitting_times(chain, ergodic::as_flags(target, chain.n_states()),
                             ergodic::as_settings(solver));
  return Rcpp::List::create(
      Rcpp::Named("times") = result.times,
      Rcpp::Named("overflowed") = result.overflowed,
      Rcpp::Named("report") = ergodic::as_r_report(result.report));
}

// `check_size(n_transient, n_closed)` may refuse the result before it is made.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_absorption(SEXP matrix, const Rcpp::Function& check_size,
                          const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::Classes classes = ergodic::find_classes(chain);
  check_size(
      std::count_if(classes.of_state.begin(), classes.of_state.end(),
                    [&](int own) { return !classes.closed[own]; }) *
          1.0,
      std::count(classes.closed.begin(), classes.closed.end(), true) * 1.0);
  const ergodic::ExitRewards result = ergodic::absorption_probabilities(
      chain, classes, ergodic::as_settings(solver));
  return Rcpp::List::create(
      Rcpp::Named("chances") = ergodic::as_r_matrix(result.values),
      Rcpp::Named("of_state") = ergodic::as_positions(classes.of_state),
      Rcpp::Named("closed") = classes.closed,
      Rcpp::Named("report") = ergodic::as_r_report(result.report));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_worst_hitting_times(const Rcpp::NumericMatrix& matrix,
                                            const Rcpp::List& solver) {
  ergodic::require(matrix.nrow() == matrix.ncol() && matrix.nrow() > 0,
                   "The matrix has a wrong shape.");
  return ergodic::as_r_vector(ergodic::worst_hitting_times(
      ergodic::as_matrix(matrix),
      ergodic::as_search_settings(solver).execution));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hitting_table(SEXP matrix, const Rcpp::List& solver) {
  const ergodic::HittingTable table = ergodic::hitting_table(
      ergodic::as_sparse_rows(matrix), ergodic::as_search_settings(solver));
  return Rcpp::List::create(
      Rcpp::Named("times") = ergodic::as_r_matrix(table.times),
      Rcpp::Named("overflowed") = table.overflowed,
      Rcpp::Named("report") = ergodic::as_r_report(table.report));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hitting_probabilities(SEXP matrix,
                                     const Rcpp::IntegerVector& target,
                                     const Rcpp::IntegerVector& avoid,
                                     const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::ExitRewards result = ergodic::hitting_probabilities(
      chain, ergodic::as_flags(target, chain.n_states()),
      ergodic::as_flags(avoid, chain.n_states()), ergodic::as_settings(solver));
  return Rcpp::List::create(
      Rcpp::Named("chances") = ergodic::as_r_vector(result.values.col(0)),
      Rcpp::Named("report") = ergodic::as_r_report(result.report));
}

// For an irreducible chain. NULL if it is too large.
// [[Rcpp::export(rng = false)]]
SEXP cpp_kemeny(SEXP matrix, const Rcpp::List& solver) {
  const std::optional<double> constant = ergodic::kemeny_constant(
      ergodic::as_sparse_rows(matrix), ergodic::as_search_settings(solver));
  return constant ? Rcpp::wrap(*constant) : R_NilValue;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_total_reward(SEXP matrix, const std::vector<double>& gains,
                            const std::vector<double>& losses, double leak,
                            const Rcpp::IntegerVector& target,
                            const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const std::size_t n = chain.n_states();
  ergodic::require(gains.size() == n && losses.size() == n && leak >= 0,
                   "The rewards have a wrong length.");
  const ergodic::TotalReward total = ergodic::total_reward(
      chain, {gains, losses}, leak, ergodic::as_flags(target, chain.n_states()),
      ergodic::as_settings(solver));
  return Rcpp::List::create(
      Rcpp::Named("values") = total.values,
      Rcpp::Named("overflowed") = total.overflowed,
      Rcpp::Named("report") = ergodic::as_r_report(total.report));
}

// By the sweeps of a dense `matrix`, or NULL if they do not settle. Without a
// `target` it is the stationary distribution. With one it is the times to it,
// or with states to `avoid` the chances of reaching it first.
// [[Rcpp::export(rng = false)]]
SEXP cpp_sweep(SEXP matrix, const Rcpp::IntegerVector& target,
               const Rcpp::IntegerVector& avoid, const Rcpp::List& solver) {
  const ergodic::DenseChain chain = ergodic::as_dense_chain(matrix);
  const ergodic::Execution execution = ergodic::as_settings(solver).execution;
  const std::vector<bool> wanted = ergodic::as_flags(target, Rf_nrows(matrix));
  std::vector<bool> exits = wanted;
  for (const int state : ergodic::as_indices(avoid, Rf_nrows(matrix))) {
    exits[state] = true;
  }
  const std::optional<ergodic::Vector> answer =
      target.size() == 0 ? ergodic::swept_stationary(chain, execution)
      : avoid.size() == 0
          ? ergodic::swept_times(chain, wanted, execution)
          : ergodic::swept_committor(chain, wanted, exits, execution);
  if (!answer) return R_NilValue;
  return ergodic::as_r_vector(*answer);
}
