// A model as the likelihood and the simulator see it: an initial distribution,
// transitions between true states, and an emission of recorded states.
//
// A chain of higher order has its histories as true states. A mixture has a
// state for each class and recorded state, and no move between classes.
#pragma once

#include <memory>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/dense.h"

namespace ergodic {

// Chances or rates on a fixed pattern of cells, in each of some regimes. Their
// logarithms are linear in the parameters.
struct CellTable {
  // The pattern. Its values are not used.
  SparseRows cells;
  // Is each row scaled to sum to 1? Otherwise the values are rates.
  bool chances = true;
  // The values at parameters of zero: one row for all regimes, or one for each.
  Matrix base;
  // Null, or the terms of a regression, with a row for each regime.
  std::shared_ptr<const Matrix> design;
  // Empty if the values are known. With a design, the parameter of each cell
  // and term, and without one that of each entry of `base`. -1 is none.
  std::vector<int> parameters;

  bool is_free() const { return !parameters.empty(); }
  int n_regimes() const {
    return static_cast<int>(design ? design->rows() : base.rows());
  }

  // Must be called before at(), if the table is free.
  void set(const Vector& theta);
  // The value of each cell. It may be written to `scratch`.
  const double* at(int regime, std::vector<double>& scratch) const;
  // The same, but only the cells of `row` need be right.
  const double* at(int regime, int row, std::vector<double>& scratch) const;
  // Adds to `information` that of `weight` draws from `row`, which has a design
  // and these `values`.
  void add_information(int regime, int row, const double* values, double weight,
                       Matrix& information) const;
  // Adds to `score` what a derivative in the log of one cell gives.
  void add_score(int regime, int cell, double derivative, double* score) const;

 private:
  void normalise(int row, double* values) const;

  // With a design, the coefficients by cell and term. Otherwise like `base`.
  Matrix current_;
};

struct Process {
  bool continuous = false;
  // True states by true states. In continuous time it has no diagonal.
  CellTable moves;
  // Kinds of start by true states.
  CellTable initial;
  // True states by recorded states.
  CellTable emission;
  // The recorded states that each record may mean. The first records are the
  // recorded states themselves.
  SparseRows records;
  int n_recorded = 0;
  // In continuous time, for each true state, is every entry to it dated?
  std::vector<bool> timed;
  // Is true state i the history that ends in recorded state i % n_recorded?
  bool direct = true;

  int n_true() const { return moves.cells.n_rows(); }
  // The number of histories that the records show.
  int n_histories() const { return direct ? n_true() : n_recorded; }
  // The history after `history` is followed by the recorded state `to`.
  int after(int history, int to) const {
    const int size = n_histories();
    return size == n_recorded ? to
                              : history % (size / n_recorded) * n_recorded + to;
  }
  bool has_timed() const;
  // Is every move that can happen dated?
  bool all_timed() const;
  // The recorded state of a true state that is timed, or that is `direct`.
  int recorded_as(int state) const {
    return emission.cells.columns[emission.cells.begin(state)];
  }

  void set(const Vector& theta);
};

}  // namespace ergodic
