#include "convert_transport.h"
#include "core/transport/somcot/somcot_auto.h"
#include "core/transport/somcot/somcot_minibatch.h"
#include "core/transport/somcot/somcot_theory.h"

namespace {

// Each calls visit(name, field) on all that a state saves. Users store these
// lists, so the names are part of the stored format.
template <typename Visit>
void each_field(ergodic::AutoState& state, const Visit& visit) {
  visit("values", state.values);
  visit("last_values", state.last_values);
  visit("duals", state.duals);
  visit("x_sizes", state.x_sizes);
  visit("y_sizes", state.y_sizes);
  visit("temperature", state.temperature);
  visit("last_temperature", state.last_temperature);
  visit("rounds", state.rounds);
}

template <typename Visit>
void each_field(ergodic::MinibatchState& state, const Visit& visit) {
  visit("x_from", state.x.from);
  visit("x_to", state.x.to);
  visit("x_counts", state.x.counts);
  visit("x_duals", state.x.duals);
  visit("y_from", state.y.from);
  visit("y_to", state.y.to);
  visit("y_counts", state.y.counts);
  visit("y_duals", state.y.duals);
  visit("values", state.values);
  visit("shares", state.shares);
  visit("coupling", state.coupling);
  visit("samples", state.samples);
  visit("weight_sum", state.weight_sum);
  visit("rounds", state.rounds);
}

template <typename Visit>
void each_field(ergodic::TheoryState& state, const Visit& visit) {
  visit("x_logs", state.point.logs.x_moves);
  visit("y_logs", state.point.logs.y_moves);
  visit("from_logs", state.point.logs.from);
  visit("to_logs", state.point.logs.to);
  visit("x_duals", state.point.duals.x_moves);
  visit("y_duals", state.point.duals.y_moves);
  visit("flow_duals", state.point.duals.from);
  visit("log_y_given_x", state.point.log_y_given_x);
  visit("log_x_given_y", state.point.log_x_given_y);
  visit("coupling", state.coupling);
  visit("y_given_x", state.y_given_x);
  visit("x_given_y", state.x_given_y);
  visit("horizon", state.horizon);
  visit("weight_sum", state.weight_sum);
  visit("square_sum", state.square_sum);
  visit("rounds", state.rounds);
}

// Copies `saved` into `state`, unless it is empty. R's vectors are never
// written to, so an interrupted update leaves them as they were.
template <typename State>
void restore(const Rcpp::List& saved, State& state) {
  if (saved.size() == 0) return;
  each_field(state, [&](const char* name, auto& field) {
    ergodic::require(saved.containsElementNamed(name),
                     "The saved iterates are damaged.");
    field = Rcpp::as<std::decay_t<decltype(field)>>(saved[name]);
  });
}

template <typename State>
Rcpp::List as_list(const ergodic::SomcotResult& result, State& state,
                   const ergodic::ChainPair& chains) {
  Rcpp::List saved;
  each_field(state,
             [&](const char* name, const auto& field) { saved[name] = field; });
  std::vector<double> rounds;
  std::vector<double> estimates;
  for (const ergodic::TracePoint point : result.trace) {
    rounds.push_back(point.round);
    estimates.push_back(point.estimate);
  }
  const auto by_pair = [&](const std::vector<double>& table) {
    return ergodic::as_pair_matrix(table.empty() ? result.coupling : table,
                                   chains);
  };
  return Rcpp::List::create(
      Rcpp::Named("distance") = result.distance,
      Rcpp::Named("coupling") = by_pair(result.coupling),
      Rcpp::Named("y_given_x") = by_pair(result.y_given_x),
      Rcpp::Named("x_given_y") = by_pair(result.x_given_y),
      Rcpp::Named("trace_rounds") = rounds,
      Rcpp::Named("trace_estimates") = estimates,
      Rcpp::Named("rounds") = result.rounds,
      Rcpp::Named("converged") = result.converged,
      Rcpp::Named("iterates") = saved);
}

// `draws` holds the positions `from` and `to` among the states of `chain`.
std::vector<ergodic::Move> as_moves(const Rcpp::List& draws,
                                    const ergodic::SparseRows& chain) {
  const Rcpp::IntegerVector from = draws["from"];
  const Rcpp::IntegerVector to = draws["to"];
  ergodic::require(from.size() == to.size(), "The samples are damaged.");
  const int n_states = chain.n_states();
  const int* const froms = from.begin();
  const int* const tos = to.begin();
  std::vector<ergodic::Move> moves(from.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    moves[i] = {ergodic::as_index(froms[i], n_states),
                ergodic::as_index(tos[i], n_states)};
  }
  return moves;
}

// `comparison` with its tables as they are, for the rules that read no row.
ergodic::ChainPair as_unfitted_pair(const Rcpp::List& comparison) {
  ergodic::InputPair data = ergodic::as_input_pair(comparison);
  return {std::move(data.x.table),
          std::move(data.y.table),
          std::move(data.cost),
          data.gamma,
          data.x.start,
          data.y.start};
}

}  // namespace

// In each of these, `iterates` is from the last call, or an empty list.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot_auto(const Rcpp::List& comparison,
                           const Rcpp::List& iterates, double max_rounds,
                           double lower, const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainPair chains = ergodic::as_chain_pair(comparison, running);
  ergodic::AutoSettings settings;
  settings.max_rounds = ergodic::as_count(max_rounds);
  ergodic::require(settings.max_rounds > 0, "At least one round is needed.");
  settings.lower = lower;
  ergodic::AutoState state(chains);
  restore(iterates, state);
  return as_list(ergodic::somcot_auto(chains, state, settings, running), state,
                 chains);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot_minibatch(const Rcpp::List& comparison,
                                const Rcpp::List& iterates,
                                const Rcpp::List& x_draws,
                                const Rcpp::List& y_draws,
                                const Rcpp::List& execution) {
  const ergodic::ChainPair chains = as_unfitted_pair(comparison);
  ergodic::MinibatchState state(chains);
  restore(iterates, state);
  return as_list(ergodic::somcot_minibatch(chains, as_moves(x_draws, chains.x),
                                           as_moves(y_draws, chains.y), state,
                                           ergodic::as_execution(execution)),
                 state, chains);
}

// `planned` is the number of rounds for which a new run sets its steps.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot_theory(const Rcpp::List& comparison,
                             const Rcpp::List& iterates,
                             const Rcpp::List& x_draws,
                             const Rcpp::List& y_draws, double planned,
                             const Rcpp::List& execution) {
  ergodic::ChainPair chains = as_unfitted_pair(comparison);
  chains.x = ergodic::full_support(chains.x.n_states());
  chains.y = ergodic::full_support(chains.y.n_states());
  ergodic::TheoryState state(chains, planned);
  restore(iterates, state);
  Rcpp::List result =
      as_list(ergodic::somcot_theory(chains, as_moves(x_draws, chains.x),
                                     as_moves(y_draws, chains.y), state,
                                     ergodic::MarginalMethod::kByDensity,
                                     ergodic::as_execution(execution)),
              state, chains);
  result["effective_rounds"] = state.effective_rounds();
  return result;
}

// [[Rcpp::export(rng = false)]]
double cpp_somcot_error_bound(int n, int m, double gamma, double rounds,
                              double delta) {
  return ergodic::theory_error_bound(n, m, gamma, rounds, delta);
}
