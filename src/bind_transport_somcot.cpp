#include "convert_transport.h"
#include "core/transport/somcot/somcot_auto.h"
#include "core/transport/somcot/somcot_theory.h"

namespace {

std::vector<ergodic::Move> as_moves(const Rcpp::List& input) {
  const int n_states = Rf_length(input["states"]);
  const Rcpp::List draws = input["draws"];
  const std::vector<int> from = ergodic::as_indices(draws["from"], n_states);
  const std::vector<int> to = ergodic::as_indices(draws["to"], n_states);
  ergodic::require(!from.empty() && from.size() == to.size(),
                   "The samples are damaged.");
  std::vector<ergodic::Move> moves(from.size());
  for (std::size_t i = 0; i < moves.size(); ++i) moves[i] = {from[i], to[i]};
  return moves;
}

Rcpp::List as_list(const ergodic::SomcotResult& result,
                   const ergodic::ChainPair& chains) {
  std::vector<double> rounds;
  std::vector<double> estimates;
  for (const ergodic::TracePoint point : result.trace) {
    rounds.push_back(point.round);
    estimates.push_back(point.estimate);
  }
  return Rcpp::List::create(
      Rcpp::Named("distance") = result.distance,
      Rcpp::Named("coupling") =
          ergodic::as_pair_matrix(result.coupling, chains),
      Rcpp::Named("y_given_x") =
          ergodic::as_pair_matrix(result.y_given_x, chains),
      Rcpp::Named("x_given_y") =
          ergodic::as_pair_matrix(result.x_given_y, chains),
      Rcpp::Named("trace_rounds") = rounds,
      Rcpp::Named("trace_estimates") = estimates,
      Rcpp::Named("rounds") = result.rounds,
      Rcpp::Named("converged") = result.converged);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot_auto(const Rcpp::List& comparison, double max_rounds,
                           const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainPair chains = ergodic::as_chain_pair(comparison, running);
  ergodic::AutoSettings settings;
  settings.max_rounds = ergodic::as_count(max_rounds);
  ergodic::require(settings.max_rounds > 0, "At least one round is needed.");
  return as_list(ergodic::somcot_auto(chains, settings, running), chains);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot_theory(const Rcpp::List& comparison,
                             const Rcpp::List& execution) {
  const ergodic::InputPair data = ergodic::as_input_pair(comparison);
  const ergodic::ChainPair chains{
      ergodic::full_support(data.x.table.n_states()),
      ergodic::full_support(data.y.table.n_states()),
      data.cost,
      data.gamma,
      data.x.start,
      data.y.start};
  return as_list(ergodic::somcot_theory(chains, as_moves(comparison["x"]),
                                        as_moves(comparison["y"]),
                                        ergodic::MarginalMethod::kByDensity,
                                        ergodic::as_execution(execution)),
                 chains);
}

// [[Rcpp::export(rng = false)]]
double cpp_somcot_error_bound(int n, int m, double gamma, double rounds,
                              double delta) {
  return ergodic::theory_error_bound(n, m, gamma, rounds, delta);
}
