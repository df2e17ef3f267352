#include <algorithm>

#include "convert_panel.h"
#include "core/fit/annealing.h"
#include "core/fit/fitter.h"

namespace {

// A fit's length is not known, so its progress is shown as ever slower.
ergodic::FitSettings as_fit_settings(const ergodic::Execution& execution) {
  ergodic::FitSettings settings;
  settings.checkpoint = [&execution, calls = 0.0]() mutable {
    ++calls;
    execution.report(calls / (calls + 50));
  };
  return settings;
}

}  // namespace

// Fits the parameters of `process`, from the values that it has. For `rates`
// without covariates it also gives their curvature, as in Fitter.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit(const Rcpp::List& process, const Rcpp::List& panel,
                   bool rates, const Rcpp::List& execution) {
  ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  ergodic::Vector theta = ergodic::as_theta(process);
  const ergodic::Execution run = ergodic::as_execution(execution);
  const ergodic::FitSettings settings = as_fit_settings(run);
  ergodic::Fitter fitter(model, false,
                         {run.threads, [&](double) { settings.checkpoint(); }});
  const ergodic::FitStatus status = fitter.fit(data, theta, settings);
  ergodic::Curvature curvature;
  if (rates && std::isfinite(status.log_likelihood)) {
    curvature = fitter.rate_curvature(theta);
  }
  Rcpp::List blocks(curvature.blocks.size());
  for (R_xlen_t at = 0; at < blocks.size(); ++at) {
    blocks[at] = ergodic::as_r_matrix(curvature.blocks[at]);
  }
  return Rcpp::List::create(
      Rcpp::Named("theta") = ergodic::as_r_vector(theta),
      Rcpp::Named("converged") = status.converged,
      Rcpp::Named("iterations") = status.iterations,
      Rcpp::Named("log_likelihood") = status.log_likelihood,
      Rcpp::Named("gradient") = ergodic::as_r_vector(curvature.gradient),
      Rcpp::Named("blocks") = blocks, Rcpp::Named("lag") = curvature.lag,
      Rcpp::Named("ceiling") = curvature.ceiling);
}

// The observed information in the parameters of `process`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_information(const Rcpp::List& process,
                                    const Rcpp::List& panel,
                                    const Rcpp::List& execution) {
  ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  ergodic::Fitter fitter(model, false, ergodic::as_execution(execution));
  return ergodic::as_r_matrix(
      fitter.information(data, ergodic::as_theta(process)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_reversible(SEXP counts, const Rcpp::List& execution) {
  const ergodic::Execution run = ergodic::as_execution(execution);
  ergodic::ReversibleFitter fitter;
  const ergodic::FitStatus status =
      fitter.fit(ergodic::as_sparse_rows(counts), as_fit_settings(run));
  const ergodic::SparseRows& chain = fitter.chain();
  return Rcpp::List::create(
      Rcpp::Named("offsets") = chain.offsets,
      Rcpp::Named("to") = ergodic::as_positions(chain.columns),
      Rcpp::Named("value") = chain.values,
      Rcpp::Named("converged") = status.converged,
      Rcpp::Named("iterations") = status.iterations);
}

// A list of `n_starts` ways to sort into classes the units whose moves are the
// rows of `counts`. `origins` has the state that each move leaves.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_anneal_classes(SEXP counts, const Rcpp::IntegerVector& origins,
                              int n_classes, int n_sweeps, int n_starts,
                              const Rcpp::NumericVector& key,
                              const Rcpp::List& execution) {
  ergodic::require(origins.size() > 0 && n_classes > 0 && n_starts > 0,
                   "There is nothing to sort.");
  const ergodic::SparseRows rows =
      ergodic::as_sparse_rows(counts, static_cast<int>(origins.size()));
  const std::vector<int> from = ergodic::as_indices(
      origins, *std::max_element(origins.begin(), origins.end()));
  const std::uint64_t seed = ergodic::as_key(key);
  std::vector<std::vector<int>> classes(n_starts);
  ergodic::parallel_for(n_starts, ergodic::as_execution(execution),
                        [&](std::size_t start, const ergodic::Worker& worker) {
                          ergodic::Stream stream(seed, start);
                          classes[start] = ergodic::anneal_classes(
                              rows, from, n_classes, n_sweeps, stream, worker);
                        });
  Rcpp::List result;
  for (const std::vector<int>& own : classes) {
    result.push_back(ergodic::as_positions(own));
  }
  return result;
}
