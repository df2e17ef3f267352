#include "convert_rearrange.h"

// `list` has the `rows`, `columns` and `counts` of the tables, and a `method`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_tables(const Rcpp::List& list) {
  const ergodic::Tables tables{Rcpp::as<std::vector<int>>(list["rows"]),
                               Rcpp::as<std::vector<int>>(list["columns"]),
                               ergodic::as_statistic(list["method"])};
  const ergodic::TableCounts counts = ergodic::as_counts(list["counts"]);
  const auto is_size = [](int n) { return n >= 0; };
  ergodic::require(
      tables.rows.size() == tables.columns.size() &&
          std::all_of(tables.rows.begin(), tables.rows.end(), is_size) &&
          std::all_of(tables.columns.begin(), tables.columns.end(), is_size) &&
          tables.n_cells() == counts.size(),
      ergodic::kMisfit);
  ergodic::TableScores scores;
  ergodic::score_tables(tables, counts, scores);
  ergodic::Scores summary;
  scores.summarise(summary);
  return Rcpp::List::create(
      Rcpp::Named("summary") = ergodic::from_scores(summary),
      Rcpp::Named("statistics") = scores.statistics,
      Rcpp::Named("freedom") = scores.freedom);
}
