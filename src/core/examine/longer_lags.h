// The Chapman-Kolmogorov check: moves over several steps, against the powers of
// a fit.
//
// It takes every run of that many steps of one kind, so the runs overlap. A
// record that stops has no later runs. So a run expects the chances of its last
// state given that the record lasted through the ones before.
#pragma once

#include <array>
#include <vector>

#include "core/examine/residual_table.h"
#include "core/panel/predictor.h"

namespace ergodic {

class LongerLags {
 public:
  // A run of steps of one kind. It keeps the histories before the last few.
  struct Run {
    static constexpr int kKept = 16;
    int kind = -1;
    int length = 0;
    std::array<int, kKept> histories{};
  };

  LongerLags() = default;
  // `lags` rise from 2 to at most Run::kKept, and are the strata of the table.
  LongerLags(std::vector<int> lags, const Process& process, int n_kinds);

  // Counts the runs that end in a step of `kind` from `history` to the state
  // `to`. A kind of -1 breaks the run.
  void count(Run& run, int kind, int history, int to, double weight) {
    if (kind != run.kind) run.length = 0;
    run.kind = kind;
    if (kind < 0) return;
    run.histories[run.length++ & (Run::kKept - 1)] = history;
    double* counts = counts_.data() + kind * lags_.size() * size_ + to;
    for (const int lag : lags_) {
      if (lag > run.length) break;
      const std::size_t from =
          run.histories[(run.length - lag) & (Run::kKept - 1)];
      counts[from * n_states_] += weight;
      counts += size_;
    }
  }
  // The same for all the steps of `data`.
  void count(const Process& process, const SharedRows& shared,
             const Panel& data);

  // Moves the counts to a `table` that has all_moves(). `predictor` has just
  // run on their data, with a shared row for each visit.
  void add(const Process& process, const Plan& plan, Predictor& predictor,
           ResidualTable& table);

 private:
  // Appends a matrix of histories by states to chances_, for each lag.
  void add_powers(const Process& process, const Plan& plan,
                  Predictor& predictor, int kind);

  std::vector<int> lags_;
  int n_kinds_ = 0;
  std::size_t n_states_ = 0;
  // For each kind and lag, a matrix of this `size_`, of histories by states.
  std::size_t size_ = 0;
  std::vector<double> counts_;
  std::vector<double> chances_;
  Matrix power_;
  Matrix next_;
};

}  // namespace ergodic
