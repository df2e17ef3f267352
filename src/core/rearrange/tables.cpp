#include "core/rearrange/tables.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace ergodic {
namespace {

// Each term is at least zero, so large counts do not cancel.
double cell_term(TableStatistic statistic, double seen, double expected) {
  const double excess = seen - expected;
  if (statistic == TableStatistic::kPearson) return excess * excess / expected;
  if (seen == 0) return 2 * expected;
  return 2 * std::max(seen * std::log1p(excess / expected) - excess, 0.0);
}

}  // namespace

std::size_t Tables::n_cells() const {
  std::size_t n = 0;
  for (int table = 0; table < size(); ++table) {
    n += static_cast<std::size_t>(rows[table]) * columns[table];
  }
  return n;
}

double TableScores::standardised(int table) const {
  if (freedom[table] == 0) return -std::numeric_limits<double>::infinity();
  const double variance = 2 / (9 * freedom[table]);
  return (std::cbrt(statistics[table] / freedom[table]) - 1 + variance) /
         std::sqrt(variance);
}

void TableScores::summarise(Scores& scores) const {
  scores.parts.assign(1, total);
  scores.families.resize(1);
  std::vector<double>& tables = scores.families[0];
  tables.resize(statistics.size());
  for (std::size_t table = 0; table < tables.size(); ++table) {
    tables[table] = standardised(static_cast<int>(table));
  }
}

void score_tables(const Tables& tables, const TableCounts& counts,
                  TableScores& scores) {
  scores.total = 0;
  scores.statistics.assign(tables.size(), 0);
  scores.freedom.assign(tables.size(), 0);
  std::vector<double>& totals = scores.row_totals;
  const std::int64_t* end = counts.data();
  for (int table = 0; table < tables.size(); ++table) {
    const int rows = tables.rows[table];
    const std::int64_t* const begin = end;
    end += static_cast<std::ptrdiff_t>(rows) * tables.columns[table];
    if (rows < 2 || tables.columns[table] < 2) continue;

    totals.assign(rows, 0);
    for (const std::int64_t* column = begin; column < end; column += rows) {
      for (int row = 0; row < rows; ++row) {
        totals[row] += static_cast<double>(column[row]);
      }
    }
    const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
    const double used_rows =
        static_cast<double>(rows - std::count(totals.begin(), totals.end(), 0));
    if (used_rows < 2) continue;

    double statistic = 0;
    double used_columns = 0;
    for (const std::int64_t* column = begin; column < end; column += rows) {
      const double sum = static_cast<double>(
          std::accumulate(column, column + rows, std::int64_t{0}));
      if (sum == 0) continue;
      ++used_columns;
      const double share = sum / all;
      for (int row = 0; row < rows; ++row) {
        if (totals[row] == 0) continue;
        statistic +=
            cell_term(tables.statistic, static_cast<double>(column[row]),
                      totals[row] * share);
      }
    }
    scores.statistics[table] = statistic;
    scores.freedom[table] = (used_rows - 1) * (used_columns - 1);
    scores.total += statistic;
  }
}

Resampled resample_tables(const Tables& tables, TableDraw draw,
                          const Scores& observed, Replicates replicates,
                          const Execution& execution) {
  ++replicates.first;
  return resample<TableCounts>(
      [draw = std::move(draw), n_cells = tables.n_cells()](
          Stream& stream, TableCounts& counts, const Worker& worker) {
        counts.assign(n_cells, 0);
        draw(stream, counts, worker);
      },
      [&tables, by_table = TableScores()](const TableCounts& counts,
                                          Scores& scores) mutable {
        score_tables(tables, counts, by_table);
        by_table.summarise(scores);
      },
      observed, replicates, execution);
}

}  // namespace ergodic
