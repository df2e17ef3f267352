#include "convert_transport.h"
#include "core/transport/discounted.h"
#include "core/transport/occupancy.h"

namespace {

using Sampler = Rcpp::XPtr<ergodic::OccupancySampler>;

}  // namespace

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

// `shares` are from cpp_state_occupancy().
// [[Rcpp::export(rng = false)]]
SEXP cpp_occupancy_sampler(const Rcpp::List& input, double gamma,
                           const std::vector<double>& shares,
                           const Rcpp::NumericVector& key,
                           const Rcpp::List& execution) {
  const ergodic::SparseRows chain = ergodic::estimate_chain(
      ergodic::as_chain_input(input), gamma, ergodic::as_execution(execution));
  ergodic::require(static_cast<int>(shares.size()) == chain.n_states() &&
                       *std::max_element(shares.begin(), shares.end()) > 0,
                   "The occupancy could not be found.");
  return Sampler(
      new ergodic::OccupancySampler(chain, shares, ergodic::as_key(key)));
}

// The next `count` draws.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_occupancy(SEXP sampler, int count,
                              const Rcpp::List& execution) {
  const ergodic::Execution running = ergodic::as_execution(execution);
  ergodic::OccupancySampler& source = *Sampler(sampler);
  Rcpp::IntegerVector from(Rcpp::no_init(count));
  Rcpp::IntegerVector to(Rcpp::no_init(count));
  int* const froms = from.begin();
  int* const tos = to.begin();
  for (int i = 0; i < count; ++i) {
    if (i % 65536 == 0) running.report(static_cast<double>(i) / count);
    const ergodic::Move move = source.draw();
    froms[i] = move.from + 1;
    tos[i] = move.to + 1;
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}

// The cells of the next `count` draws, or of others like them if `at_once`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_occupancy(SEXP sampler, double count, bool at_once,
                               const Rcpp::List& execution) {
  const ergodic::OccupancySampler& source = *Sampler(sampler);
  const std::int64_t n = ergodic::as_count(count);
  const ergodic::SparseRows table =
      at_once ? source.count_at_once(n)
              : source.count(n, ergodic::as_execution(execution));
  std::vector<int> from;
  for (int state = 0; state < table.n_states(); ++state) {
    from.insert(from.end(), table.size(state), state);
  }
  return Rcpp::List::create(
      Rcpp::Named("from") = ergodic::as_positions(from),
      Rcpp::Named("to") = ergodic::as_positions(table.columns),
      Rcpp::Named("n") = table.values);
}
