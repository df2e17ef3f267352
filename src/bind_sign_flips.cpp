#include "convert_model.h"
#include "convert_resampling.h"
#include "core/identity/sign_flips.h"

namespace {

// The result of flip_inputs() in R.
struct FlipInputs {
  explicit FlipInputs(const Rcpp::List& inputs)
      : model(ergodic::as_model(inputs["table"])),
        moves{Rcpp::as<std::vector<int>>(inputs["units"]),
              ergodic::as_indices(inputs["cells"], model.rows().n_cells()),
              Rcpp::as<std::vector<double>>(inputs["weights"])} {
    bool sound = moves.units.size() == moves.cells.size() &&
                 moves.weights.size() == moves.cells.size();
    for (const SEXP element : Rcpp::List(inputs["poolings"])) {
      const Rcpp::List pooling(element);
      const int n_items = Rcpp::as<int>(pooling["n_items"]);
      const std::vector<int> items =
          ergodic::as_indices(pooling["items"], n_items);
      poolings.push_back(
          {ergodic::as_indices(pooling["sums"], static_cast<int>(items.size())),
           items, n_items});
      sound = sound && static_cast<int>(poolings.back().sums.size()) ==
                           model.rows().n_cells();
    }
    ergodic::require(sound && !poolings.empty(), "The moves are damaged.");
  }

  ergodic::Model model;
  ergodic::UnitMoves moves;
  std::vector<ergodic::Pooling> poolings;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_units(const Rcpp::List& inputs) {
  const FlipInputs data(inputs);
  return ergodic::from_scores(
      ergodic::SignFlips(data.model, data.moves, data.poolings).observed());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_flip_signs(const Rcpp::List& inputs, const Rcpp::List& observed,
                          const Rcpp::NumericVector& key,
                          const Rcpp::NumericVector& range,
                          const Rcpp::List& execution) {
  const FlipInputs data(inputs);
  return ergodic::from_resampled(
      ergodic::SignFlips(data.model, data.moves, data.poolings)
          .resample(ergodic::as_scores(observed),
                    ergodic::as_replicates(key, range),
                    ergodic::as_execution(execution)));
}
