// An e-process against a model with any number of contexts, in fixed memory.
#pragma once

#include <cstddef>

#include "core/chain/sparse_rows.h"
#include "core/monitor/row_evidence.h"

namespace ergodic {

// The contexts of a model are shared out among a fixed number of strata.
struct StrataShape {
  int states = 1;
  int strata = 1;

  int n_states() const { return states; }
};

struct ContextMove {
  // The latest state of the context, and its stratum.
  int from;
  int stratum;
  // The row `context` of `rows` has the chances of the next state.
  const SparseRows* rows;
  int context;
  // The cell of the move in `rows`. Negative if the model forbids it.
  int cell;
  // Is it a stretch of time in which entries are dated? The row then has their
  // cumulative hazards, and the cell of `from` itself stands for no entry.
  bool dated = false;
};

// Bets that contexts share. Each of `n_rows` rows keeps, for every next state,
// the moves observed and the sum of their chances. The ratio of the two, shrunk
// toward 1 by a prior, is its tilt. A move's factor is its tilt over the mean
// tilt under its own context's chances, so the factor has mean 1 in every
// context. Where a row has one context, these are the factors of EProcess.
class TiltedRows : public RowEvidence {
 public:
  static std::size_t size(int n_rows, int n_states);

  TiltedRows(int n_rows, int n_states, double* memory);

  void reset();
  // Linear in the context's possible moves.
  void observe(int row, const ContextMove& move);

  // Row by row, with an entry for every state.
  const double* observed() const { return observed_; }
  const double* expected() const { return observed_ + n_cells_; }

 private:
  // Each bet is the likelihood ratio of hazards that are tilted.
  void observe_dated(int row, const ContextMove& move);

  std::size_t n_states_;
  std::size_t n_cells_;
  double* observed_;
};

// Half the weight is on tilts that pool all the contexts of a state, and so
// learn from thin ones. The other half is on tilts by stratum, which see the
// departures that cancel in the pool. A view of size() doubles.
class TiltedProcess {
 public:
  using Reference = StrataShape;
  using Move = ContextMove;

  static std::size_t size(const StrataShape& shape);

  TiltedProcess(const StrataShape& shape, double* memory);

  void reset();
  void observe(const ContextMove& move);

  // As in RowEvidence.
  double rough_evidence() const;
  void refresh();
  double log_evidence() const;
  double log_evidence(int state) const;

  const TiltedRows& pooled() const { return pooled_; }

 private:
  StrataShape shape_;
  TiltedRows pooled_;
  TiltedRows by_stratum_;
};

}  // namespace ergodic
