#include <algorithm>

#include "convert_solver.h"
#include "core/solve/stationary.h"

// NULL if several classes are closed and `start` is empty.
// [[Rcpp::export(rng = false)]]
SEXP cpp_stationary(SEXP matrix, const std::vector<double>& start, bool log,
                    const Rcpp::List& solver) {
  const ergodic::SparseRows chain = ergodic::as_sparse_rows(matrix);
  const ergodic::Classes classes = ergodic::find_classes(chain);
  if (std::count(classes.closed.begin(), classes.closed.end(), true) > 1) {
    if (start.empty()) return R_NilValue;
    ergodic::require(start.size() == classes.of_state.size(),
                     "The start has a wrong length.");
  }
  const ergodic::Stationary stationary = ergodic::long_run_distribution(
      chain, classes, start, ergodic::as_settings(solver));
  std::vector<double> mass(stationary.mass.size());
  for (std::size_t i = 0; i < mass.size(); ++i)
    mass[i] = stationary.mass[i].value();
  const double residual = ergodic::stationary_residual(chain, mass);
  for (std::size_t i = 0; log && i < mass.size(); ++i) {
    mass[i] = stationary.mass[i].log();
  }
  return Rcpp::List::create(
      Rcpp::Named("mass") = mass, Rcpp::Named("residual") = residual,
      Rcpp::Named("report") = ergodic::as_r_report(stationary.report));
}
