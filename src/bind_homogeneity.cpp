#include <array>
#include <numeric>
#include <utility>

#include "convert_model.h"
#include "convert_rearrange.h"
#include "core/rearrange/homogeneity_plan.h"
#include "core/rearrange/path_shuffle.h"
#include "core/two_sample/pooled_model.h"
#include "core/two_sample/statistics.h"

namespace {

using ergodic::kMisfit;
using ergodic::require;

// R's names for the values of Rearrangement, in their order.
constexpr std::array<const char*, 6> kRearrangements{
    "moves",   "pooled_fit",    "whole_paths",
    "shuffle", "swap_segments", "permute_segments"};

ergodic::Rearrangement as_rearrangement(const std::string& name) {
  const auto at =
      std::find(kRearrangements.begin(), kRearrangements.end(), name);
  require(at != kRearrangements.end(), kMisfit);
  return static_cast<ergodic::Rearrangement>(at - kRearrangements.begin());
}

Rcpp::List from_plan(const ergodic::HomogeneityPlan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.rearrangements.size());
  for (const ergodic::Rearrangement kind : plan.rearrangements) {
    names.emplace_back(kRearrangements.at(static_cast<std::size_t>(kind)));
  }
  return Rcpp::List::create(
      Rcpp::Named("rearrangements") = names, Rcpp::Named("exact") = plan.exact,
      Rcpp::Named("pooled") = plan.pooled,
      Rcpp::Named("blocks") = ergodic::as_positions(plan.blocks));
}

ergodic::Runs as_runs(const Rcpp::List& paths) {
  return ergodic::code_runs(ergodic::as_coded_paths(paths), 1, 1);
}

// `list` has `paths`, and `labels` from 1 to `n_groups` for their moves.
ergodic::GroupedRuns as_grouped_runs(const Rcpp::List& list) {
  ergodic::Runs runs = as_runs(list["paths"]);
  const int n_groups = list["n_groups"];
  std::vector<int> groups =
      ergodic::as_optional_indices(list["labels"], n_groups);
  require(n_groups > 0 && !groups.empty() &&
              groups.size() == runs.edges.size() &&
              runs.n_edges() < ergodic::kMostPlaces / n_groups,
          kMisfit);
  return {std::move(runs), std::move(groups), n_groups};
}

ergodic::GroupCounts as_group_counts(const Rcpp::List& list) {
  const int n_states = list["n_states"];
  ergodic::GroupCounts counts{n_states, list["n_groups"],
                              ergodic::as_indices(list["from"], n_states),
                              ergodic::as_indices(list["to"], n_states),
                              ergodic::as_counts(list["counts"])};
  require(counts.n_groups > 0 && counts.from.size() == counts.to.size() &&
              counts.from.size() * counts.n_groups == counts.counts.size(),
          kMisfit);
  for (std::size_t i = 1; i < counts.from.size(); ++i) {
    require(std::make_pair(counts.from[i - 1], counts.to[i - 1]) <
                std::make_pair(counts.from[i], counts.to[i]),
            kMisfit);
  }
  return counts;
}

// The result of sample_batches() in R.
std::vector<ergodic::PathBatch> as_batches(const Rcpp::List& list,
                                           const ergodic::GroupCounts& counts) {
  const std::vector<int> groups =
      ergodic::as_indices(list["group"], counts.n_groups);
  const std::vector<int> starts =
      ergodic::as_indices(list["start"], counts.n_states);
  const std::vector<std::int64_t> moves = ergodic::as_counts(list["moves"]);
  const std::vector<std::int64_t> n = ergodic::as_counts(list["n"]);
  std::vector<ergodic::PathBatch> batches(groups.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    batches[i] = {groups[i], starts.at(i), moves.at(i), n.at(i)};
  }
  return batches;
}

ergodic::Worker polling_worker(const ergodic::Execution& execution) {
  return {0, [&execution] { execution.report(0); }};
}

// The scores of replicates of `counts` from `draw`. `method` names a statistic
// of the tables, or is "two_sample" for all the parts of that test.
Rcpp::List resample_groups(const ergodic::GroupCounts& counts,
                           ergodic::TableDraw draw, const std::string& method,
                           const Rcpp::List& observed,
                           const ergodic::Replicates& replicates,
                           const ergodic::Execution& execution) {
  const ergodic::Scores scores = ergodic::as_scores(observed);
  if (method == "two_sample") {
    return ergodic::from_resampled(ergodic::two_sample::calibrate(
        counts, std::move(draw), scores, replicates, execution));
  }
  return ergodic::from_resampled(
      ergodic::resample_tables(counts.tables(ergodic::as_statistic(method)),
                               std::move(draw), scores, replicates, execution));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_path_moves(const Rcpp::List& paths) {
  const ergodic::Runs runs = as_runs(paths);
  Rcpp::IntegerVector owners(runs.n_runs());
  Rcpp::IntegerVector offsets(runs.n_runs());
  Rcpp::IntegerVector sizes(runs.n_runs());
  for (int run = 0; run < runs.n_runs(); ++run) {
    owners[run] = runs.sources[run].path + 1;
    offsets[run] = runs.sources[run].offset;
    sizes[run] = runs.n_moves(run);
  }
  return Rcpp::List::create(
      Rcpp::Named("from") = ergodic::as_positions(runs.from),
      Rcpp::Named("to") = ergodic::as_positions(runs.to),
      Rcpp::Named("kinds") = ergodic::as_positions(runs.edges),
      Rcpp::Named("paths") = owners, Rcpp::Named("offsets") = offsets,
      Rcpp::Named("sizes") = sizes);
}

// Draws from R's generator the follow-up of the paths that were absorbed.
// [[Rcpp::export]]
Rcpp::List cpp_plan_paths(const Rcpp::List& grouped, bool periods, int pool) {
  return from_plan(ergodic::plan_for_paths(
      as_grouped_runs(grouped), {periods, ergodic::as_optional_flag(pool)},
      [] { return R::runif(0, 1); }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_counts(const Rcpp::List& counts, double n_paths) {
  return from_plan(ergodic::plan_for_counts(as_group_counts(counts), n_paths));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_paths(
    const Rcpp::List& grouped, const std::string& rearrangement,
    const Rcpp::IntegerVector& blocks, const std::string& method,
    const Rcpp::List& observed, const Rcpp::NumericVector& key,
    const Rcpp::NumericVector& range, const Rcpp::List& execution) {
  const ergodic::GroupedRuns data = as_grouped_runs(grouped);
  const ergodic::Rearrangement kind = as_rearrangement(rearrangement);
  const int n_paths = data.runs.n_paths();
  const std::vector<int>& groups = data.layout.rows;
  require(kind != ergodic::Rearrangement::kWholePaths ||
              (blocks.size() == n_paths &&
               std::count(groups.begin(), groups.end(), -1) == 0),
          kMisfit);
  const ergodic::Replicates replicates = ergodic::as_replicates(key, range);
  const ergodic::Execution run = ergodic::as_execution(execution);
  return resample_groups(data.counts,
                         ergodic::homogeneity_draw(
                             data, kind, ergodic::as_indices(blocks, n_paths),
                             replicates.key, polling_worker(run)),
                         method, observed, replicates, run);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_counts(
    const Rcpp::List& list, const std::string& rearrangement,
    const Rcpp::List& batches, const std::string& method,
    const Rcpp::List& observed, const Rcpp::NumericVector& key,
    const Rcpp::NumericVector& range, const Rcpp::List& execution) {
  const ergodic::GroupCounts counts = as_group_counts(list);
  return resample_groups(
      counts,
      as_rearrangement(rearrangement) == ergodic::Rearrangement::kPooledFit
          ? ergodic::pooled_fit_draw(counts, as_batches(batches, counts))
          : ergodic::move_permutation_draw(counts),
      method, observed, ergodic::as_replicates(key, range),
      ergodic::as_execution(execution));
}

// `design` is on a copy of the states for each group.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_pooled(const Rcpp::List& list, const Rcpp::List& design,
                               const std::string& method,
                               const Rcpp::List& observed,
                               const Rcpp::NumericVector& key,
                               const Rcpp::NumericVector& range,
                               const Rcpp::List& execution) {
  const ergodic::GroupCounts counts = as_group_counts(list);
  require(1.0 * counts.n_states * counts.n_groups < ergodic::kMostPlaces / 2,
          kMisfit);
  const ergodic::PooledModel pooled = ergodic::pooled_model(counts);
  const ergodic::Design paths = ergodic::as_design(design, pooled.model);
  return resample_groups(counts, ergodic::pooled_model_draw(pooled, paths),
                         method, observed, ergodic::as_replicates(key, range),
                         ergodic::as_execution(execution));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_two_samples(const Rcpp::List& counts) {
  return ergodic::from_scores(
      ergodic::two_sample::score(as_group_counts(counts)));
}

// The rows of `cells` (`from`, `to` and `n`) in the order of a uniform path
// from `start` that has those counts.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_draw_path(const Rcpp::List& cells, int n_states,
                                  int start, const Rcpp::NumericVector& key,
                                  const Rcpp::List& execution) {
  ergodic::Runs graph;
  graph.n_nodes = n_states;
  graph.from = ergodic::as_indices(cells["from"], n_states);
  graph.to = ergodic::as_indices(cells["to"], n_states);
  const std::vector<std::int64_t> n = ergodic::as_counts(cells["n"]);
  require(n.size() == graph.from.size() && n.size() == graph.to.size() &&
              std::accumulate(n.begin(), n.end(), 0.0) < ergodic::kMostPlaces,
          kMisfit);
  const ergodic::Execution run = ergodic::as_execution(execution);
  ergodic::Stream stream(ergodic::as_key(key), 0);
  return ergodic::as_positions(ergodic::draw_path(
      graph, {n.begin(), n.end()}, ergodic::as_index(start, n_states), stream,
      polling_worker(run)));
}
