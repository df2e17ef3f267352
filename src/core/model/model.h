// A model: the distribution of the next state in every context.
//
// A context is a history (the last `order` states) under a regime (whatever
// else the move depends on, such as a season, a group or a time lag). A plain
// chain has order 1 and one regime, so its contexts are its states.
#pragma once

#include <utility>

#include "core/chain/sparse_rows.h"

namespace ergodic {

class Model {
 public:
  // A plain chain.
  explicit Model(SparseRows chain)
      : rows_(std::move(chain)),
        n_states_(rows_.n_rows()),
        n_histories_(n_states_) {}

  // `rows` has one row for each context: regime by regime, and within a regime
  // by history. A history is read as a number in base `n_states`, with its
  // latest state as the last digit, so there are n_states^order of them.
  Model(SparseRows rows, int n_states, int n_histories)
      : rows_(std::move(rows)),
        n_states_(n_states),
        n_histories_(n_histories) {}

  // Contexts by next states.
  const SparseRows& rows() const { return rows_; }
  int n_states() const { return n_states_; }
  int n_histories() const { return n_histories_; }
  int n_contexts() const { return rows_.n_rows(); }
  int n_regimes() const { return n_contexts() / n_histories_; }
  bool is_plain() const { return n_contexts() == n_states_; }

  int context(int regime, int history) const {
    return regime * n_histories_ + history;
  }
  int regime_of(int context) const { return context / n_histories_; }
  // The latest state of a history, or of a context.
  int state_of(int history) const { return history % n_states_; }
  // The history after a move from `history` to the state `to`.
  int after(int history, int to) const {
    return n_histories_ == n_states_
               ? to
               : history % (n_histories_ / n_states_) * n_states_ + to;
  }

 private:
  SparseRows rows_;
  int n_states_;
  int n_histories_;
};

}  // namespace ergodic
