// One-step predictions: what a model expects of each record, given the earlier
// ones of its unit. Observed less expected has mean zero under the model,
// however the data were recorded.
//
// A visit expects the chance of each state, given no dated entry on the way. A
// watched stretch of time expects its cumulative hazard of each dated entry.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "core/panel/filter.h"
#include "core/support/parallel.h"

namespace ergodic {

struct Prediction {
  int unit = 0;
  int planned = 0;
  double weight = 1;
  // The last history that was recorded, and the state before that, or -1. Where
  // every move is dated, that is the state before the last jump.
  int from = 0;
  int before = -1;
  // The expected count in each cell of the row `from` of Predictor::moves().
  const double* expected = nullptr;
  // Does `expected` stay as it is until the predictor runs again?
  bool lasting = false;
  // The state that was recorded, and its cell, or -1. A censored record has
  // `shares` instead, like `expected`: the chance of each state that it may be.
  int to = -1;
  int cell = -1;
  const double* shares = nullptr;
  bool impossible = false;
  // Is it of dated entries, over a stretch of this `lag`?
  bool dated = false;
  double lag = 0;
  // For how long the recorded state had been the same when the stretch began.
  double stayed = 0;
  // Observed less expected changes of state, and the variance of that.
  double excess = 0;
  double variance = 0;
};

// Visits that are alike share their predictions, which are then found once.
struct SharedRows {
  // Empty, or for each planned row its kind, or -1.
  std::vector<int> kinds;
  // The regime and the lag of each kind.
  std::vector<Row> rows;
};

// Use one for each thread. It keeps references to its arguments.
class Predictor {
 public:
  // With `sparse`, every visit must come one step after a known state, and is
  // expected only in the cells of the model.
  Predictor(const Process& process, const SharedRows& shared, bool sparse);

  // Histories by recorded states: the moves that can be expected.
  const SparseRows& moves() const { return moves_; }

  // Calls `take` on each prediction, in the order of the panel.
  void run(const Panel& panel, const Worker& worker,
           const std::function<void(const Prediction&)>& take);
  // During or after run(), what a visit of `kind` expects after `from`.
  const double* shared_row(int kind, int from);

 private:
  void predict_row(const Row& row);
  void predict_entries(const Row& row);
  void predict_visit(const Row& row);
  // Sets expected_ to the chances of the recorded states under `filter`.
  void expect(Filter& filter, int from);
  void add_entry_rates(int regime);
  // Completes a visit's prediction, passes it on, and notes the new history.
  void finish_visit(int record);
  void arrive(int record);

  const Process* process_;
  const SharedRows* shared_;
  bool sparse_;
  bool has_timed_;
  bool all_timed_;
  SparseRows moves_;
  // For each history, the place in its row of staying, or -1.
  std::vector<int> stays_;
  Filter filter_;
  Filter spare_filter_;
  std::vector<const double*> shared_rows_;
  std::deque<std::vector<double>> shared_values_;
  std::size_t n_shared_ = 0;

  const std::function<void(const Prediction&)>* take_ = nullptr;
  Prediction now_;
  // The time since the recorded state changed.
  double stayed_ = 0;
  std::vector<double> expected_;
  std::vector<double> shares_;
  std::vector<double> scratch_;
};

// Every move from each of `n_histories` to each of `n_states`.
SparseRows all_moves(int n_histories, int n_states);

}  // namespace ergodic
