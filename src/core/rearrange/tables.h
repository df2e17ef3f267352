// A family of two-way tables, each scored for independence.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// The cells of every table: one table after another, each column by column.
using TableCounts = std::vector<std::int64_t>;

enum class TableStatistic : std::uint8_t { kPearson, kG };

struct Tables {
  std::vector<int> rows;
  std::vector<int> columns;
  TableStatistic statistic = TableStatistic::kPearson;

  int size() const { return static_cast<int>(rows.size()); }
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
};

// Costs one pass over the cells.
void score_tables(const Tables& tables, const TableCounts& counts,
                  TableScores& scores);

}  // namespace ergodic
