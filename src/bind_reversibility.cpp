#include "convert_rearrange.h"
#include "core/reversibility/flows.h"

// The `pairs` of states in the loops of `paths`, from core_paths(), and their
// `scores`. `n_loops` have a net flow, and a replicate takes `cost` additions.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_loop_flows(const Rcpp::List& paths) {
  const ergodic::Loops loops =
      ergodic::find_loops(ergodic::as_coded_paths(paths));
  std::vector<int> low;
  std::vector<int> high;
  std::vector<double> moves;
  for (const ergodic::StatePair& pair : loops.pairs) {
    low.push_back(pair.low);
    high.push_back(pair.high);
    moves.push_back(pair.moves);
  }
  double n_loops = 0;
  double cost = 0;
  for (const ergodic::LoopKind& kind : loops.kinds) {
    n_loops += static_cast<double>(kind.n_loops);
    cost += static_cast<double>(kind.flows.size());
  }
  return Rcpp::List::create(
      Rcpp::Named("pairs") = Rcpp::List::create(
          Rcpp::Named("low") = ergodic::as_positions(low),
          Rcpp::Named("high") = ergodic::as_positions(high),
          Rcpp::Named("moves") = moves,
          Rcpp::Named("flow") = ergodic::net_flows(loops),
          Rcpp::Named("variance") = ergodic::flow_variances(loops)),
      Rcpp::Named("scores") = ergodic::from_scores(ergodic::score_loops(loops)),
      Rcpp::Named("n_loops") = n_loops, Rcpp::Named("cost") = cost);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_loops(const Rcpp::List& paths,
                              const Rcpp::List& observed,
                              const Rcpp::NumericVector& key,
                              const Rcpp::NumericVector& range,
                              const Rcpp::List& execution) {
  return ergodic::from_resampled(ergodic::resample_loops(
      ergodic::find_loops(ergodic::as_coded_paths(paths)),
      ergodic::as_scores(observed), ergodic::as_replicates(key, range),
      ergodic::as_execution(execution)));
}
