// The Chapman-Kolmogorov check: moves over several steps, against the powers of
// a fit.
//
// It takes every run of that many steps of one kind, so the runs overlap. A
// record that stops has no later runs. So a run expects the chances of its last
// state given that the record lasted through the ones before.
#pragma once

#include <vector>

#include "core/examine/residual_table.h"
#include "core/panel/predictor.h"

namespace ergodic {

class LongerLags {
 public:
  // `lags` rise from 2 or more, and are the strata of the table.
  LongerLags(std::vector<int> lags, const Process& process, int n_kinds);

  // Counts the runs among `n` steps in a row of one `kind`, if that is not -1.
  // step(i) is one of them: the history `from`, and the state `to`.
  template <typename Step>
  void count(int kind, int n, double weight, const Step& step) {
    for (std::size_t k = 0; kind >= 0 && k < lags_.size() && lags_[k] <= n;
         ++k) {
      double* const counts = &counts_[(kind * lags_.size() + k) * size_];
      for (int first = 0, last = lags_[k] - 1; last < n; ++first, ++last) {
        counts[step(first).from * n_states_ + step(last).to] += weight;
      }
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
