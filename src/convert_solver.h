// The solvers' settings from R, and their reports back.
#pragma once

#include "convert.h"
#include "core/solve/solver.h"

namespace ergodic {

// The result of new_solver() in R.
inline SolverSettings as_settings(const Rcpp::List& solver) {
  SolverSettings settings;
  settings.max_bytes = Rcpp::as<double>(solver["max_bytes"]);
  settings.max_iteration_work = Rcpp::as<double>(solver["max_iteration_work"]);
  settings.execution = as_execution(solver["execution"]);
  return settings;
}

// The same for a search whose length is not known in advance. Its progress
// creeps towards the end instead of following each product.
inline SolverSettings as_search_settings(const Rcpp::List& solver) {
  SolverSettings settings = as_settings(solver);
  settings.execution.poll = [poll = settings.execution.poll,
                             calls = 0.0](double) mutable {
    ++calls;
    poll(calls / (calls + 100));
  };
  return settings;
}

inline Rcpp::List as_r_report(const SolverReport& report) {
  const char* names[] = {"dense elimination", "sparse elimination",
                         "iteration"};
  return Rcpp::List::create(
      Rcpp::Named("method") = names[static_cast<int>(report.method)],
      Rcpp::Named("converged") = report.converged,
      Rcpp::Named("iterations") = report.iterations,
      Rcpp::Named("spread") = report.spread);
}

}  // namespace ergodic
