#include <algorithm>
#include <numeric>
#include <string>

#include "convert.h"
#include "core/rearrange/pieces.h"
#include "core/rearrange/refit.h"
#include "core/rearrange/strata.h"
#include "core/rearrange/stretches.h"
#include "core/rearrange/trails.h"

namespace {

using ergodic::require;

constexpr const char* kMisfit = "The parts of the test do not fit together.";

std::vector<int> indices(SEXP positions, std::size_t size) {
  return ergodic::as_indices(positions, static_cast<int>(size));
}

// The offsets of consecutive parts whose positive `sizes` add up to `total`.
std::vector<int> as_offsets(const Rcpp::IntegerVector& sizes,
                            std::size_t total) {
  std::vector<int> offsets{0};
  for (const int size : sizes) {
    require(size > 0 && size <= static_cast<int>(total) - offsets.back(),
            kMisfit);
    offsets.push_back(offsets.back() + size);
  }
  require(offsets.back() == static_cast<int>(total), kMisfit);
  return offsets;
}

int largest(const std::vector<int>& values) {
  return values.empty() ? 0 : *std::max_element(values.begin(), values.end());
}

struct TableData {
  ergodic::Tables tables;
  ergodic::TableCounts counts;

  explicit TableData(const Rcpp::List& list)
      : tables{Rcpp::as<std::vector<int>>(list["rows"]),
               Rcpp::as<std::vector<int>>(list["columns"]),
               Rcpp::as<std::string>(list["method"]) == "g"
                   ? ergodic::TableStatistic::kG
                   : ergodic::TableStatistic::kPearson},
        counts(ergodic::as_counts(list["counts"])) {
    require(tables.rows.size() == tables.columns.size(), kMisfit);
    double cells = 0;
    for (int i = 0; i < tables.size(); ++i) {
      require(tables.rows[i] >= 0 && tables.columns[i] >= 0, kMisfit);
      cells += static_cast<double>(tables.rows[i]) * tables.columns[i];
    }
    require(cells == static_cast<double>(counts.size()), kMisfit);
  }
};

ergodic::Tape as_graph(const Rcpp::List& list) {
  ergodic::Tape tape;
  tape.n_nodes = list["n_nodes"];
  require(tape.n_nodes > 0, kMisfit);
  tape.tails = indices(list["tails"], tape.n_nodes);
  tape.heads = indices(list["heads"], tape.n_nodes);
  require(tape.tails.size() == tape.heads.size(), kMisfit);
  return tape;
}

ergodic::Tape as_tape(const Rcpp::List& list) {
  ergodic::Tape tape = as_graph(list);
  tape.edges = indices(list["edges"], tape.tails.size());
  tape.offsets = as_offsets(list["sizes"], tape.edges.size());
  require(tape.size() > 0, kMisfit);
  for (int run = 0; run < tape.n_runs(); ++run) {
    for (int at = tape.offsets[run] + 1; at < tape.offsets[run + 1]; ++at) {
      require(tape.heads[tape.edges[at - 1]] == tape.tails[tape.edges[at]],
              kMisfit);
    }
  }
  return tape;
}

ergodic::Tally as_tally(const Rcpp::List& list, const ergodic::Tape& tape,
                        std::size_t n_cells) {
  ergodic::Tally tally{indices(list["columns"], n_cells),
                       indices(list["rows"], n_cells), list["by_last_edge"]};
  require(tally.columns.size() == tape.tails.size() &&
              tally.rows.size() ==
                  (tally.by_last_edge ? tape.tails.size() : tape.edges.size()),
          kMisfit);
  // The highest row in which a move out of each node can be counted.
  std::vector<int> highest(tape.n_nodes,
                           tally.by_last_edge ? 0 : largest(tally.rows));
  for (std::size_t edge = 0; tally.by_last_edge && edge < tally.rows.size();
       ++edge) {
    int& row = highest[tape.heads[edge]];
    row = std::max(row, tally.rows[edge]);
  }
  for (std::size_t edge = 0; edge < tape.tails.size(); ++edge) {
    require(highest[tape.tails[edge]] <
                static_cast<int>(n_cells) - tally.columns[edge],
            kMisfit);
  }
  return tally;
}

ergodic::Margins as_margins(const Rcpp::List& list, std::size_t n_cells) {
  ergodic::Margins margins;
  margins.places = indices(list["places"], n_cells);
  margins.totals = ergodic::as_counts(list["totals"]);
  margins.offsets = as_offsets(list["sizes"], margins.places.size());
  require(margins.totals.size() == margins.places.size(), kMisfit);
  return margins;
}

ergodic::Strata as_strata(const Rcpp::List& list, std::size_t n_cells) {
  ergodic::Strata strata{as_margins(list["rows"], n_cells),
                         as_margins(list["columns"], n_cells),
                         ergodic::as_counts(list["fixed"])};
  require(strata.fixed.size() == n_cells &&
              strata.rows.offsets.size() == strata.columns.offsets.size(),
          kMisfit);
  for (std::size_t s = 0; s + 1 < strata.rows.offsets.size(); ++s) {
    std::int64_t balance = 0;
    std::size_t last_cell = 0;
    for (const ergodic::Margins* side : {&strata.rows, &strata.columns}) {
      const int begin = side->offsets[s];
      const int end = side->offsets[s + 1];
      balance = std::accumulate(side->totals.begin() + begin,
                                side->totals.begin() + end, -balance);
      last_cell += *std::max_element(side->places.begin() + begin,
                                     side->places.begin() + end);
    }
    require(balance == 0 && last_cell < n_cells, kMisfit);
  }
  return strata;
}

// Every table has one row for each group.
int group_count(const ergodic::Tables& tables) {
  const int n_groups = largest(tables.rows);
  require(n_groups > 0 && std::count(tables.rows.begin(), tables.rows.end(),
                                     n_groups) == tables.size(),
          kMisfit);
  return n_groups;
}

ergodic::Pieces as_pieces(const Rcpp::List& list, int n_groups, int n_edges) {
  ergodic::Pieces pieces;
  pieces.n_groups = n_groups;
  pieces.groups = indices(list["groups"], n_groups);
  pieces.strata = as_offsets(list["strata"], pieces.groups.size());
  pieces.edges = indices(list["edges"], n_edges);
  pieces.counts = Rcpp::as<std::vector<int>>(list["counts"]);
  pieces.offsets = as_offsets(list["sizes"], pieces.edges.size());
  require(pieces.counts.size() == pieces.edges.size() &&
              pieces.offsets.size() == pieces.groups.size() + 1,
          kMisfit);
  return pieces;
}

ergodic::TableDraw as_refit(const Rcpp::List& list, const TableData& data) {
  const int n_groups = group_count(data.tables);
  const int n_states = data.tables.size();
  const std::vector<int> heads = indices(list["heads"], n_states);
  require(heads.size() * n_groups == data.counts.size(), kMisfit);
  ergodic::SparseRows pooled;
  auto column = data.counts.begin();
  for (const int size : data.tables.columns) {
    for (int j = 0; j < size; ++j, column += n_groups) {
      const int head = heads[pooled.columns.size()];
      const double sum = std::accumulate(column, column + n_groups, 0.0);
      require(j == 0 || head > pooled.columns.back(), kMisfit);
      pooled.add(head, sum);
    }
    pooled.close_row();
  }
  const std::vector<int> groups = indices(list["groups"], n_groups);
  const std::vector<int> starts = indices(list["starts"], n_states);
  const std::vector<std::int64_t> moves = ergodic::as_counts(list["moves"]);
  const std::vector<std::int64_t> n = ergodic::as_counts(list["n"]);
  require(starts.size() == groups.size() && moves.size() == groups.size() &&
              n.size() == groups.size(),
          kMisfit);
  std::vector<ergodic::Walks> walks(groups.size());
  for (std::size_t i = 0; i < walks.size(); ++i) {
    walks[i] = {groups[i], starts[i], moves[i], n[i]};
  }
  return ergodic::refit_draw(pooled, walks, n_groups);
}

ergodic::Worker polling_worker(const ergodic::Execution& execution) {
  return {0, [&execution] { execution.report(0); }};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_tables(const Rcpp::List& tables) {
  const TableData data(tables);
  ergodic::TableScores scores;
  ergodic::score_tables(data.tables, data.counts, scores);
  Rcpp::NumericVector standardised(data.tables.size());
  for (int i = 0; i < data.tables.size(); ++i) {
    standardised[i] = scores.standardised(i);
  }
  return Rcpp::List::create(Rcpp::Named("total") = scores.total,
                            Rcpp::Named("statistics") = scores.statistics,
                            Rcpp::Named("freedom") = scores.freedom,
                            Rcpp::Named("standardised") = standardised);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pool_tables(const Rcpp::List& tables, const Rcpp::List& sampler,
                           int replicates, const Rcpp::NumericVector& key,
                           const Rcpp::List& execution) {
  require(replicates > 0, kMisfit);
  const TableData data(tables);
  const std::size_t n_cells = data.counts.size();
  const std::uint64_t seed = ergodic::as_key(key);
  const ergodic::Execution run = ergodic::as_execution(execution);
  const auto pool = [&](const ergodic::TableDraw& draw) {
    const ergodic::TablePool drawn = ergodic::pool_tables(
        data.tables, data.counts, draw, replicates, seed, run);
    return Rcpp::List::create(Rcpp::Named("totals") = drawn.totals,
                              Rcpp::Named("reached") = Rcpp::NumericVector(
                                  drawn.reached.begin(), drawn.reached.end()));
  };

  const std::string kind = Rcpp::as<std::string>(sampler["kind"]);
  if (kind == "refit") return pool(as_refit(sampler, data));
  if (kind == "strata") {
    const ergodic::Strata strata = as_strata(sampler, n_cells);
    return pool(ergodic::strata_draw(strata));
  }
  if (kind == "pieces") {
    const int n_groups = group_count(data.tables);
    const int n_edges = static_cast<int>(n_cells) / n_groups;
    const ergodic::Pieces pieces = as_pieces(sampler, n_groups, n_edges);
    return pool(ergodic::piece_draw(pieces, n_edges));
  }
  const ergodic::Tape tape = as_tape(sampler["tape"]);
  const ergodic::Tally tally = as_tally(sampler["tally"], tape, n_cells);
  if (kind == "stretches") {
    return pool(ergodic::stretch_draw(tape, tally, seed, polling_worker(run)));
  }
  const ergodic::TrailSettings settings{
      Rcpp::as<bool>(sampler["keep_first"]) ? 1 : 0,
      Rcpp::as<std::vector<int>>(sampler["classes"])};
  require(kind == "trails" &&
              static_cast<int>(settings.classes.size()) == tape.n_runs(),
          kMisfit);
  return pool(ergodic::trail_draw(tape, tally, settings, seed));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_draw_trail(const Rcpp::List& graph,
                                   const std::vector<int>& counts, int start,
                                   const Rcpp::NumericVector& key,
                                   const Rcpp::List& execution) {
  const ergodic::Tape tape = as_graph(graph);
  require(counts.size() == tape.tails.size() &&
              std::all_of(counts.begin(), counts.end(),
                          [](int n) { return n >= 0; }) &&
              std::accumulate(counts.begin(), counts.end(), 0.0) < 0x1p31,
          kMisfit);
  const ergodic::Execution run = ergodic::as_execution(execution);
  ergodic::Stream stream(ergodic::as_key(key), 0);
  return ergodic::as_positions(
      ergodic::draw_trail(tape, counts, ergodic::as_index(start, tape.n_nodes),
                          stream, polling_worker(run)));
}
