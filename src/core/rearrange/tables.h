// A family of two-way tables, each scored for independence.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/resampling/resample.h"

namespace ergodic {

// The cells of every table: one table after another, each column by column.
using TableCounts = std::vector<std::int64_t>;

// Adds one replicate to counts that are zero. Each thread calls its own copy,
// which may therefore hold scratch space.
using TableDraw = std::function<void(Stream&, TableCounts&, const Worker&)>;

enum class TableStatistic : std::uint8_t { kPearson, kG };

// The shape of each table, and how all of them are scored.
struct Tables {
  std::vector<int> rows;
  std::vector<int> columns;
  TableStatistic statistic = TableStatistic::kPearson;

  int size() const { return static_cast<int>(rows.size()); }
  std::size_t n_cells() const;
};

struct TableScores {
  double total = 0;
  // By table. Empty rows and columns add no freedom.
  std::vector<double> statistics;
  std::vector<double> freedom;
  // Scratch space.
  std::vector<double> row_totals;

  // The table's statistic on a normal scale, by Wilson and Hilferty's cube
  // root, so that tables of different sizes compare. -Inf without freedom.
  double standardised(int table) const;

  // The total as the one part, and the standardised tables as the one family.
  void summarise(Scores& scores) const;
};

// Costs one pass over the cells.
void score_tables(const Tables& tables, const TableCounts& counts,
                  TableScores& scores);

// The scores of replicates of `tables` from `draw`, against the `observed`
// ones. Stream 0 of the key is left for setting up a draw, so replicate r takes
// stream r + 1.
Resampled resample_tables(const Tables& tables, TableDraw draw,
                          const Scores& observed, Replicates replicates,
                          const Execution& execution);

}  // namespace ergodic
