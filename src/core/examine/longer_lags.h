// The Chapman-Kolmogorov check: moves over several steps, against the powers of
// a fit.
//
// It takes every run of that many steps of one kind, so the runs overlap. A
// record that stops has no later runs. So a run expects the chances of its last
// state given that the record lasted through the ones before.
#pragma once

#include <utility>
#include <vector>

#include "core/examine/residual_table.h"
#include "core/panel/predictor.h"

namespace ergodic {

class LongerLags {
 public:
  // `lags` rise from 2 or more, and are the strata of the table.
  explicit LongerLags(std::vector<int> lags) : lags_(std::move(lags)) {}

  // Adds the runs of `data` to a `table` that has all_moves(). `predictor` has
  // just run on them, with a shared row for each of their visits.
  void add(const Process& process, const Plan& plan, const SharedRows& shared,
           Predictor& predictor, const Panel& data, ResidualTable& table);

 private:
  // Appends a matrix of histories by states to chances_, for each lag.
  void add_powers(const Process& process, const Plan& plan,
                  Predictor& predictor, int kind);

  std::vector<int> lags_;
  std::vector<double> chances_;
  // The history before each step of the present run.
  std::vector<int> run_;
  Matrix power_;
  Matrix next_;
};

}  // namespace ergodic
