#include "convert_model.h"
#include "convert_resampling.h"
#include "core/identity/calibration.h"
#include "core/model/model_sampler.h"
#include "core/two_sample/context_permutation.h"

namespace {

// The `strata` of a table from context_table() in R: for each key, a factor
// with the stratum of every context.
std::vector<ergodic::Key> as_keys(const Rcpp::List& table,
                                  const ergodic::Model& model) {
  std::vector<ergodic::Key> keys;
  for (const SEXP strata : Rcpp::List(table["strata"])) {
    ergodic::require(Rf_xlength(strata) == model.n_contexts(),
                     "Each context needs a stratum.");
    const int n_strata = Rf_nlevels(strata);
    keys.push_back({ergodic::as_indices(strata, n_strata), n_strata});
  }
  return keys;
}

}  // namespace

// `counts` follow the positive entries of `reference`, row by row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_counts(const Rcpp::List& reference,
                            const Rcpp::NumericVector& counts) {
  const ergodic::Model model = ergodic::as_model(reference);
  ergodic::require(counts.size() == model.rows().n_cells(),
                   "Each cell needs a count.");
  ergodic::CellCounts cells;
  for (const double count : counts) cells.push_back(ergodic::as_count(count));
  return ergodic::from_scores(
      ergodic::score_counts(model, cells, as_keys(reference, model)));
}

// About how many single draws one replicate costs.
// [[Rcpp::export(rng = false)]]
double cpp_replicate_cost(const Rcpp::List& truth, const Rcpp::List& design) {
  // Scoring a cell takes about as long as this many draws.
  constexpr double kCellCost = 4;
  const ergodic::Model model = ergodic::as_model(truth);
  return ergodic::ModelSampler(model, ergodic::as_design(design, model))
             .cost() +
         kCellCost * model.rows().n_cells();
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_calibrate(const Rcpp::List& truth, const Rcpp::List& reference,
                         const Rcpp::List& design, const Rcpp::List& observed,
                         const Rcpp::NumericVector& key,
                         const Rcpp::NumericVector& range,
                         const Rcpp::List& execution) {
  const ergodic::Model source = ergodic::as_model(truth);
  const ergodic::Model model = ergodic::as_model(reference);
  ergodic::require(source.n_states() == model.n_states() &&
                       source.n_histories() == model.n_histories() &&
                       source.n_contexts() == model.n_contexts(),
                   "The two models must share their contexts.");
  return ergodic::from_resampled(ergodic::calibrate(
      source, model, ergodic::as_design(design, model),
      ergodic::as_scores(observed), ergodic::as_replicates(key, range),
      ergodic::as_execution(execution), as_keys(reference, model)));
}

// `both` and `first` follow the positive entries of `pooled`, row by row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_permute_contexts(const Rcpp::List& pooled,
                                const Rcpp::NumericVector& both,
                                const Rcpp::NumericVector& first,
                                const Rcpp::List& observed,
                                const Rcpp::NumericVector& key,
                                const Rcpp::NumericVector& range,
                                const Rcpp::List& execution) {
  const ergodic::Model model = ergodic::as_model(pooled);
  ergodic::require(both.size() == model.rows().n_cells() &&
                       first.size() == both.size() &&
                       std::equal(first.begin(), first.end(), both.begin(),
                                  std::less_equal<>()),
                   "Each cell needs a count.");
  return ergodic::from_resampled(ergodic::permute_contexts(
      model, as_keys(pooled, model), ergodic::as_counts(both),
      ergodic::as_counts(first), ergodic::as_scores(observed),
      ergodic::as_replicates(key, range), ergodic::as_execution(execution)));
}
