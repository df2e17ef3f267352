#include <string>

#include "convert_transport.h"
#include "core/transport/somcot/somcot.h"
#include "core/transport/somcot/steps.h"

namespace {

namespace somcot = ergodic::somcot;

// Calls visit(name, field) on each field. Users store these lists, so the names
// are part of the stored format.
template <typename Visit>
void each_field(somcot::Iterates& iterates, const Visit& visit) {
  visit("mu", iterates.mu);
  visit("x_duals", iterates.x_duals);
  visit("y_duals", iterates.y_duals);
  visit("by_pair", iterates.by_pair);
  visit("centre", iterates.centre);
  visit("weight_sum", iterates.weight_sum);
  visit("rounds", iterates.rounds);
  visit("horizon", iterates.horizon);
  visit("square_sum", iterates.square_sum);
}

// R's vectors are copied, so an interrupted update leaves them as they were.
somcot::Iterates as_iterates(const Rcpp::List& saved) {
  somcot::Iterates iterates;
  if (saved.size() == 0) return iterates;
  each_field(iterates, [&](const char* name, auto& field) {
    ergodic::require(saved.containsElementNamed(name),
                     "The saved iterates are damaged.");
    field = Rcpp::as<std::decay_t<decltype(field)>>(saved[name]);
  });
  return iterates;
}

// `earlier` is a result of as_chain_input() in R, and `feed` has a `size` and a
// function `take`, which gives the positions `from` and `to` of samples.
somcot::Side as_side(const Rcpp::List& earlier, const Rcpp::List& feed,
                     const ergodic::SparseRows& chain) {
  const Rcpp::Function take = feed["take"];
  const int n_states = chain.n_states();
  const auto take_moves = [take, n_states](int count) {
    const Rcpp::List draws = take(count);
    const std::vector<int> from = ergodic::as_indices(draws["from"], n_states);
    const std::vector<int> to = ergodic::as_indices(draws["to"], n_states);
    std::vector<ergodic::Move> moves(count);
    ergodic::require(from.size() == moves.size() && to.size() == moves.size(),
                     "The samples are damaged.");
    for (int i = 0; i < count; ++i) moves[i] = {from[i], to[i]};
    return moves;
  };
  somcot::Side side{ergodic::as_chain_input(earlier),
                    {ergodic::as_count(feed["size"]), take_moves}};
  ergodic::require(side.earlier.table.n_states() == n_states,
                   "The earlier counts are damaged.");
  return side;
}

// A row for each point: its round, estimate, lower bound and upper bound.
Rcpp::NumericMatrix as_trace(const std::vector<somcot::TracePoint>& points) {
  Rcpp::NumericMatrix trace(static_cast<int>(points.size()), 4);
  for (int i = 0; i < trace.nrow(); ++i) {
    trace(i, 0) = points[i].round;
    trace(i, 1) = points[i].estimate;
    trace(i, 2) = points[i].bounds.lower;
    trace(i, 3) = points[i].bounds.upper;
  }
  return trace;
}

}  // namespace

// `earlier` and `feeds` each hold one list for each chain. `saved` is the
// `iterates` of the last call, or an empty list.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_somcot(const Rcpp::List& comparison, const Rcpp::List& earlier,
                      const Rcpp::List& feeds, const Rcpp::List& saved,
                      const std::string& steps, double max_rounds,
                      const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainPair chains = ergodic::as_chain_pair(comparison, running);
  somcot::Settings settings;
  if (steps == "minibatch") settings.rule = somcot::Rule::kMinibatch;
  if (steps == "theory") settings.rule = somcot::Rule::kTheory;
  settings.max_rounds = ergodic::as_count(max_rounds);
  ergodic::require(settings.max_rounds > 0, "At least one round is needed.");
  somcot::Iterates iterates = as_iterates(saved);
  const somcot::Result result = somcot::solve(
      chains, as_side(earlier[0], feeds[0], chains.x),
      as_side(earlier[1], feeds[1], chains.y), settings, iterates, running);
  Rcpp::List kept;
  each_field(iterates,
             [&](const char* name, const auto& field) { kept[name] = field; });
  const auto by_pair = [&](const std::vector<double>& table) {
    return ergodic::as_pair_matrix(table, chains);
  };
  return Rcpp::List::create(
      Rcpp::Named("trace") = as_trace(result.trace),
      Rcpp::Named("coupling") = by_pair(result.coupling),
      Rcpp::Named("y_given_x") = by_pair(result.y_given_x),
      Rcpp::Named("x_given_y") = by_pair(result.x_given_y),
      Rcpp::Named("settled") = result.settled,
      Rcpp::Named("pass_rounds") = result.pass_rounds,
      Rcpp::Named("effective_rounds") = somcot::effective_rounds(iterates),
      Rcpp::Named("iterates") = kept);
}

// [[Rcpp::export(rng = false)]]
double cpp_somcot_error_bound(int n, int m, double gamma, double rounds,
                              double delta) {
  return somcot::theory_error_bound(n, m, gamma, rounds, delta);
}

// [[Rcpp::export(rng = false)]]
double cpp_somcot_usual_rounds(double gamma) {
  return somcot::usual_rounds(gamma);
}
