#include <algorithm>

#include "convert_dense.h"
#include "convert_transport.h"
#include "core/transport/exact/exact.h"
#include "core/transport/exact/simplex.h"

namespace {

// NULL for an empty `table`, which is otherwise square and listed by row.
Rcpp::RObject as_square_matrix(const std::vector<double>& table, int size) {
  if (table.empty()) return R_NilValue;
  Rcpp::NumericMatrix matrix = Rcpp::no_init(size, size);
  Eigen::Map<Eigen::MatrixXd>(matrix.begin(), size, size) =
      Eigen::Map<const ergodic::Matrix>(table.data(), size, size);
  return matrix;
}

}  // namespace

// A gradient needs the coupling.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_exact_distance(const Rcpp::List& comparison, bool with_coupling,
                              bool gradient_x, bool gradient_y,
                              const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainPair chains = ergodic::as_chain_pair(comparison, running);
  ergodic::ExactSettings settings;
  settings.with_coupling = with_coupling;
  settings.gradient = {gradient_x, gradient_y};
  const ergodic::ExactDistance exact =
      ergodic::solve_exact(chains, settings, running);
  Rcpp::RObject coupling;
  if (with_coupling) coupling = ergodic::as_pair_matrix(exact.coupling, chains);
  return Rcpp::List::create(
      Rcpp::Named("distance") = exact.by_start[chains.start()],
      Rcpp::Named("by_start") = ergodic::as_pair_matrix(exact.by_start, chains),
      Rcpp::Named("below") = exact.below, Rcpp::Named("above") = exact.above,
      Rcpp::Named("coupling") = coupling,
      Rcpp::Named("coupling_error") = exact.coupling_error,
      Rcpp::Named("gradient_x") =
          as_square_matrix(exact.gradient.x, chains.x.n_states()),
      Rcpp::Named("gradient_y") =
          as_square_matrix(exact.gradient.y, chains.y.n_states()),
      Rcpp::Named("sweeps") = exact.sweeps);
}

// One row for each replicate: its distance, drift, noise and bracket.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_bootstrap_distance(const Rcpp::List& comparison,
                                           const Rcpp::NumericVector& key,
                                           double first, int count,
                                           bool distance_only,
                                           const Rcpp::List& execution) {
  ergodic::require(count >= 0, "The number of replicates is negative.");
  const std::vector<ergodic::DistanceReplicate> replicates =
      ergodic::bootstrap_distance(
          ergodic::as_input_pair(comparison),
          {ergodic::as_key(key), ergodic::as_count(first), count,
           distance_only},
          ergodic::as_execution(execution));
  Rcpp::NumericMatrix result(count, 4);
  for (int i = 0; i < count; ++i) {
    result(i, 0) = replicates[i].distance;
    result(i, 1) = replicates[i].drift;
    result(i, 2) = replicates[i].noise;
    result(i, 3) = replicates[i].bracket;
  }
  return result;
}

// The cheapest plan that takes the distribution `supply` to `demand`. Both are
// positive, and `cost` lies in [0, 1].
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_transport_plan(const std::vector<double>& supply,
                                       const std::vector<double>& demand,
                                       const Rcpp::NumericMatrix& cost) {
  const int n_sources = static_cast<int>(supply.size());
  const int n_nodes = n_sources + static_cast<int>(demand.size());
  ergodic::require(cost.size() > 0 && cost.nrow() == n_sources &&
                       cost.ncol() == n_nodes - n_sources,
                   "The cost has a wrong shape.");
  const ergodic::Matrix table = ergodic::as_matrix(cost);
  std::vector<const double*> rows(n_sources);
  for (int at = 0; at < n_sources; ++at) rows[at] = table.row(at).data();
  const ergodic::CostRows costs{rows.data(), n_sources, cost.ncol()};
  std::vector<int> order(n_nodes);
  std::vector<int> parent(n_nodes);
  std::vector<double> flow(n_nodes);
  const ergodic::Basis basis{order.data(), parent.data(), flow.data()};
  std::vector<ergodic::Route> routes;
  ergodic::TransportSimplex simplex;
  ergodic::TransportSimplex::sort_routes(costs, routes);
  simplex.start(costs, routes, supply.data(), demand.data(), basis);
  simplex.optimise(costs, basis);
  Rcpp::NumericMatrix plan(n_sources, cost.ncol());
  for (int node = 0; node < n_nodes; ++node) {
    if (parent[node] < 0) continue;
    const auto [source, sink] = std::minmax(node, parent[node]);
    plan(source, sink - n_sources) = flow[node];
  }
  return plan;
}
