// The part of SOMCOT's problem that belongs to one pair of states: to couple
// their next moves.
#pragma once

#include <cstddef>
#include <vector>

namespace ergodic {

// Two distributions with positive entries, and a price for each row and column.
struct PairBlock {
  std::vector<double> rows;
  std::vector<double> columns;
  // Column by column, as is every table over the block.
  std::vector<double> prices;

  std::size_t n_rows() const { return rows.size(); }
  std::size_t n_columns() const { return columns.size(); }
};

}  // namespace ergodic
