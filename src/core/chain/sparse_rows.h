// The positive entries of a matrix, row by row.
#pragma once

#include <algorithm>
#include <vector>

namespace ergodic {

struct Move {
  int from = 0;
  int to = 0;
};

// Compressed rows. A "cell" is a position in `columns` and `values`: row i
// owns the cells from offsets[i] up to offsets[i + 1], by increasing column.
struct SparseRows {
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;

  int n_rows() const { return static_cast<int>(offsets.size()) - 1; }
  // For a square matrix, whose rows and columns are the same states.
  int n_states() const { return n_rows(); }
  int n_cells() const { return offsets.back(); }
  int begin(int row) const { return offsets[row]; }
  int end(int row) const { return offsets[row + 1]; }
  int size(int row) const { return end(row) - begin(row); }
  bool is_absorbing(int row) const {
    return size(row) == 1 && columns[begin(row)] == row;
  }

  // The cell of a move, or -1 where the entry is zero.
  int find(int from, int to) const {
    if (size(from) == 0) return -1;
    // Columns rise by at least one, which leaves little of a full row to
    // search.
    const int last = end(from) - 1;
    int cell = last - std::clamp(columns[last] - to, 0, size(from) - 1);
    int left = 1 + std::clamp(to - columns[cell], 0, last - cell);
    for (; left > 1; left -= left / 2) {
      cell += columns[cell + left / 2 - 1] < to ? left / 2 : 0;
    }
    return columns[cell] == to ? cell : -1;
  }

  // Rows are built in order: add each entry, then close the row.
  void add(int column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void close_row() { offsets.push_back(static_cast<int>(columns.size())); }
};

}  // namespace ergodic
