#include "convert_panel.h"
#include "core/panel/likelihood.h"
#include "core/panel/simulator.h"
#include "core/panel/viterbi.h"

namespace {

// Runs `task` on this thread, where it can be interrupted.
template <typename Task>
void run(const Rcpp::List& execution, Task task) {
  ergodic::parallel_for(1, ergodic::as_execution(execution),
                        [&](std::size_t /*task*/,
                            const ergodic::Worker& worker) { task(worker); });
}

}  // namespace

// The log-likelihood of each unit, without its weight.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_log_likelihoods(const Rcpp::List& process,
                                        const Rcpp::List& panel,
                                        const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  ergodic::ForwardBackward pass(model);
  ergodic::Derivatives sums;
  pass.begin(ergodic::Want::kValue, 0, sums);
  std::vector<double> values;
  run(execution, [&](const ergodic::Worker& worker) {
    for (const ergodic::Unit& unit : data.units) {
      values.push_back(pass.add(data, unit, worker));
    }
  });
  return values;
}

// The weighted score of each of `n_clusters`, given the cluster of each row.
// With no clusters, the sum of the outer products of the units' scores.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_cluster_scores(const Rcpp::List& process,
                                       const Rcpp::List& panel,
                                       const Rcpp::IntegerVector& clusters,
                                       int n_clusters,
                                       const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  const int size = static_cast<int>(ergodic::as_theta(process).size());
  const std::vector<int> of_row = ergodic::as_indices(clusters, n_clusters);
  ergodic::require(n_clusters == 0 || of_row.size() == data.rows.size(),
                   "Each row needs a cluster.");
  ergodic::ForwardBackward pass(model);
  ergodic::Derivatives sums;
  ergodic::Matrix scores = ergodic::Matrix::Zero(n_clusters, size);
  pass.begin(
      n_clusters == 0 ? ergodic::Want::kUnitOuter : ergodic::Want::kGradient,
      size, sums);
  if (n_clusters > 0) pass.split_scores(of_row, scores);
  run(execution, [&](const ergodic::Worker& worker) {
    for (const ergodic::Unit& unit : data.units) {
      if (unit.weight > 0) pass.add(data, unit, worker);
    }
  });
  return ergodic::as_r_matrix(n_clusters == 0 ? sums.outer : scores);
}

// The chance of each true state at each row, given all its unit's records.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_posterior(const Rcpp::List& process,
                                  const Rcpp::List& panel,
                                  const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  ergodic::Matrix posterior = ergodic::Matrix::Zero(
      static_cast<Eigen::Index>(data.rows.size()), model.n_true());
  ergodic::ForwardBackward pass(model);
  ergodic::Derivatives sums;
  pass.begin(ergodic::Want::kValue, 0, sums);
  pass.keep_posterior(posterior);
  run(execution, [&](const ergodic::Worker& worker) {
    for (const ergodic::Unit& unit : data.units) pass.add(data, unit, worker);
  });
  return ergodic::as_r_matrix(posterior);
}

// The likeliest true states at the `rows` (positions) of `panel`, and elsewhere
// zero.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_viterbi(const Rcpp::List& process,
                                const Rcpp::List& panel,
                                const Rcpp::IntegerVector& rows,
                                const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Panel data = ergodic::as_panel(panel, model);
  const std::vector<bool> reported =
      ergodic::as_flags(rows, static_cast<int>(data.rows.size()));
  std::vector<int> states;
  run(execution, [&](const ergodic::Worker& worker) {
    states = ergodic::likeliest_states(model, data, reported, worker);
  });
  return ergodic::as_positions(states);
}

// One data set under the plan of `panel`: the `row` of the plan that each
// record belongs to, the `record`, and how `early` in that row it is made.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate_panel(const Rcpp::List& process,
                              const Rcpp::List& panel,
                              const Rcpp::NumericVector& key,
                              const Rcpp::List& execution) {
  const ergodic::Process model = ergodic::as_process(process);
  const ergodic::Plan plan = ergodic::as_plan(panel, model);
  ergodic::Stream stream(ergodic::as_key(key), 0);
  ergodic::Panel data;
  run(execution, [&](const ergodic::Worker& worker) {
    ergodic::Simulator(model, plan)(stream, data, worker);
  });
  std::vector<int> rows;
  std::vector<int> records;
  std::vector<double> early;
  int planned = -1;
  double left = 0;
  for (const ergodic::Row& row : data.rows) {
    if (row.planned != planned) left = plan.panel.rows[row.planned].lag;
    planned = row.planned;
    left -= row.lag;
    if (row.sight == ergodic::Sight::kPass) continue;
    rows.push_back(planned);
    records.push_back(row.record);
    const bool last = &row == &data.rows.back() || (&row)[1].planned != planned;
    // Only a dated entry ends the record before its row does.
    const bool dated = model.has_timed() && row.watched &&
                       (!last || row.sight == ergodic::Sight::kEntry);
    early.push_back(dated ? left : 0);
  }
  return Rcpp::List::create(
      Rcpp::Named("row") = ergodic::as_positions(rows),
      Rcpp::Named("record") = ergodic::as_positions(records),
      Rcpp::Named("early") = early);
}
