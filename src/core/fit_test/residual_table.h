// Observed and expected moves, added up by stratum, history and next state.
#pragma once

#include <cstddef>
#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// Every move from each of `n_histories` to each of `n_states`.
SparseRows all_moves(int n_histories, int n_states);

struct TableCell {
  int stratum = 0;
  int from = 0;
  int to = 0;
  double observed = 0;
  double expected = 0;
};

// The deviance of some cells, G, and about its mean if the expected counts were
// known: the degrees of freedom, where a cell that expects little counts
// little.
struct Deviance {
  double g = 0;
  double freedom = 0;
};

// Only the rows that a sample meets take time, so a table may be vast and thin.
class ResidualTable {
 public:
  // Each stratum has the cells of `moves`, apart from those into the states
  // that are `left_out`, which may be empty.
  ResidualTable(SparseRows moves, int n_strata,
                std::vector<bool> left_out = {});

  void clear();

  // Adds `weight` moves out of `from`. They are in `cell`, unless that is -1.
  // Each expects `expected`, which must stay as it is until finish().
  void add(int stratum, int from, int cell, const double* expected,
           double weight) {
    int& place =
        places_[static_cast<std::size_t>(stratum) * moves_.n_rows() + from];
    if (place < 0) place = open_row(stratum, from);
    Row& row = rows_[place];
    if (row.pending != expected) settle(row);
    row.pending = expected;
    row.n_pending += weight;
    if (cell >= 0) observed_[row.begin + (cell - moves_.begin(from))] += weight;
  }

  // Completes the sums, and gives the deviance of each stratum.
  const std::vector<Deviance>& finish();

  // After finish(), the freedom of the sum of all the strata.
  double pooled_freedom();

  // After finish(), the cells that expect or hold a move.
  std::vector<TableCell> cells() const;

 private:
  struct Row {
    int stratum;
    int from;
    std::size_t begin;
    // Successive moves often expect the same, which is then added only once.
    const double* pending;
    double n_pending;
  };

  int open_row(int stratum, int from);
  void settle(Row& row);
  // Calls visit(cell of moves_, observed, expected) for each one that counts.
  template <typename Visit>
  void for_cells(const Row& row, Visit visit) const;

  SparseRows moves_;
  std::vector<bool> left_out_;
  // By stratum and history, the place among rows_, or -1.
  std::vector<int> places_;
  std::vector<Row> rows_;
  std::vector<double> observed_;
  std::vector<double> expected_;
  std::vector<Deviance> deviances_;
  std::vector<double> pooled_;
};

}  // namespace ergodic
