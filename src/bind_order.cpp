#include <cmath>

#include "convert_rearrange.h"
#include "core/rearrange/order_plan.h"

namespace {

// The runs of `list`, from core_paths(), that hold a word of order + 2 states.
ergodic::Runs as_runs(const Rcpp::List& list, int order) {
  const ergodic::CodedPaths paths = ergodic::as_coded_paths(list);
  ergodic::require(order >= 0 && std::pow(paths.n_states, order + 2.0) <
                                     ergodic::kMostPlaces,
                   "The order is too high.");
  ergodic::Runs runs = ergodic::code_runs(paths, order, 2);
  ergodic::require(runs.n_runs() > 0, "The order is too high.");
  return runs;
}

Rcpp::NumericVector as_numbers(const std::vector<std::int64_t>& values) {
  return {values.begin(), values.end()};
}

}  // namespace

// The shape of each history's table, and the cell of each word in the data.
// `n_followed` histories have a word. R checks the size before it counts them.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_history_tables(const Rcpp::List& paths, int order) {
  const ergodic::Runs runs = as_runs(paths, order);
  const ergodic::HistoryTables tables(runs);
  Rcpp::IntegerVector cells(runs.size() - runs.n_runs());
  int* cell = cells.begin();
  std::vector<bool> followed(runs.n_nodes);
  for (int run = 0; run < runs.n_runs(); ++run) {
    for (int at = runs.offsets[run] + 1; at < runs.offsets[run + 1]; ++at) {
      *cell++ = 1 + tables.cell(runs, at);
      followed[runs.from[runs.edges[at]]] = true;
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("rows") = tables.tables.rows,
      Rcpp::Named("columns") = tables.tables.columns,
      Rcpp::Named("cells") = cells,
      Rcpp::Named("histories") = as_numbers(runs.histories),
      Rcpp::Named("words") = as_numbers(runs.words),
      Rcpp::Named("n_followed") =
          static_cast<int>(std::count(followed.begin(), followed.end(), true)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_order(const Rcpp::List& paths, int order, int pool) {
  const ergodic::Runs runs = as_runs(paths, order);
  const ergodic::OrderPlan plan =
      ergodic::plan_order_test(runs, order, ergodic::as_optional_flag(pool));
  return Rcpp::List::create(Rcpp::Named("pooled") = plan.pooled,
                            Rcpp::Named("on_counts") = plan.on_counts,
                            Rcpp::Named("n_paths") = runs.n_paths());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resample_order(const Rcpp::List& paths, int order,
                              const Rcpp::List& plan, const std::string& method,
                              const Rcpp::List& observed,
                              const Rcpp::NumericVector& key,
                              const Rcpp::NumericVector& range,
                              const Rcpp::List& execution) {
  const ergodic::Runs runs = as_runs(paths, order);
  ergodic::HistoryTables tables(runs);
  tables.tables.statistic = ergodic::as_statistic(method);
  const ergodic::Replicates replicates = ergodic::as_replicates(key, range);
  return ergodic::from_resampled(ergodic::resample_tables(
      tables.tables,
      ergodic::order_draw(runs, order, tables,
                          {plan["pooled"], plan["on_counts"]}, replicates.key),
      ergodic::as_scores(observed), replicates,
      ergodic::as_execution(execution)));
}
