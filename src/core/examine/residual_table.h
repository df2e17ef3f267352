// Observed and expected moves, added up by stratum, history and next state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// The term of G for one count, as if it were Poisson's.
double deviance(double observed, double expected);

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
// A wide row with few moves is *light*: it lists them, and shares what each
// expects with the other light rows of its history.
class ResidualTable {
 public:
  // Each stratum has the cells of `moves`.
  ResidualTable(SparseRows moves, int n_strata);

  void clear();

  // Adds `weight` moves out of `from`. They are in `cell`, unless that is -1.
  // Each expects `expected`, which must stay as it is until finish().
  void add(int stratum, int from, int cell, const double* expected,
           double weight) {
    Row& row = row_of(stratum, from);
    if (row.begin == kLight && add_lightly(row, cell, expected, weight)) return;
    if (row.pending != expected) settle(row);
    row.pending = expected;
    row.n_pending += weight;
    if (cell >= 0) observed_[row.begin + (cell - moves_.begin(from))] += weight;
  }

  // The same where `expected` may change, or be null. The moves may be shared
  // among the cells by `shares`, unless that is null.
  void add_now(int stratum, int from, int cell, const double* shares,
               const double* expected, double weight);
  // Calls visit(cell of the moves, observed less expected) for each cell of
  // each stratum, and clears the table.
  template <typename Visit>
  void drain(Visit visit) {
    for (Row& row : rows_) {
      if (row.begin == kLight) fill_out(row);
      settle(row);
      for (int k = 0; k < moves_.size(row.from); ++k) {
        visit(moves_.begin(row.from) + k,
              observed_[row.begin + k] - expected_[row.begin + k]);
      }
    }
    clear();
  }

  // Completes the sums, and gives the deviance of each stratum. If `relative`,
  // each move first comes to expect its observed total over the strata.
  const std::vector<Deviance>& finish(bool relative = false);
  // After finish(), the freedom of the sum of all the strata.
  double pooled_freedom();

  // After finish(), the cells that expect or hold a move, by stratum and
  // history.
  std::vector<TableCell> cells() const;

 private:
  static constexpr std::size_t kLight = SIZE_MAX;

  struct Row {
    int stratum;
    int from;
    // Its place in observed_ and expected_, or kLight.
    std::size_t begin = kLight;
    // Successive moves often expect the same, which is then added only once.
    const double* pending = nullptr;
    double n_pending = 0;
    // Of a light row, the last of its entries or -1, and their number.
    int last = -1;
    int n_entries = 0;
  };
  struct Entry {
    int cell;
    int previous;
    double observed;
  };
  // What the light rows of a history share: the expectation of a move, the
  // number of moves, and the deviance of an empty row that expects so many.
  struct Shared {
    const double* expected = nullptr;
    double n_moves = 0;
    std::vector<std::pair<double, Deviance>> empty_rows;
  };

  Row& row_of(int stratum, int from) {
    int& place =
        places_[static_cast<std::size_t>(stratum) * moves_.n_rows() + from];
    if (place < 0) place = open_row(stratum, from);
    return rows_[place];
  }
  // Sets pooled_ to what each move expects in all the strata.
  void pool();
  void match_totals();
  int open_row(int stratum, int from);
  void settle(Row& row);
  // False if the row had to be filled out instead.
  bool add_lightly(Row& row, int cell, const double* expected, double weight);
  void fill_out(Row& row);
  Deviance full_deviance(const Row& row) const;
  Deviance light_deviance(const Row& row);
  // Calls visit(cell of moves_, observed, expected) for each one that counts.
  template <typename Visit>
  void for_cells(const Row& row, Visit visit) const;

  SparseRows moves_;
  // By stratum and history, the place among rows_, or -1.
  std::vector<int> places_;
  std::vector<Row> rows_;
  std::vector<double> observed_;
  std::vector<double> expected_;
  std::vector<Entry> entries_;
  // By history, and empty if no row is wide.
  std::vector<Shared> shared_;
  // After finish(), what a move of a light row expects in each cell.
  std::vector<double> each_;
  std::vector<Deviance> deviances_;
  std::vector<double> pooled_;
};

}  // namespace ergodic
