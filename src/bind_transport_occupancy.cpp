#include "convert_transport.h"
#include "core/transport/discounted.h"
#include "core/transport/occupancy.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_state_occupancy(const Rcpp::List& input, double gamma,
                               const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainInput known = ergodic::as_chain_input(input);
  bool fitted = false;
  const ergodic::Occupancy occupancy = ergodic::state_occupancy(
      ergodic::estimate_chain(known, gamma, running, &fitted), known.start,
      gamma, running);
  return Rcpp::List::create(Rcpp::Named("shares") = occupancy.shares,
                            Rcpp::Named("error") = occupancy.error,
                            Rcpp::Named("fitted") = fitted);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_occupancy(const Rcpp::List& input, double gamma,
                              double count, const Rcpp::NumericVector& key,
                              const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  const ergodic::ChainInput known = ergodic::as_chain_input(input);
  const std::vector<ergodic::Move> moves = ergodic::draw_occupancy(
      ergodic::estimate_chain(known, gamma, running), known.start, gamma,
      ergodic::as_count(count), ergodic::as_key(key), running);
  Rcpp::IntegerVector from(moves.size());
  Rcpp::IntegerVector to(moves.size());
  for (R_xlen_t i = 0; i < static_cast<R_xlen_t>(moves.size()); ++i) {
    from[i] = moves[i].from + 1;
    to[i] = moves[i].to + 1;
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}
