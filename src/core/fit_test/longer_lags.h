// The Chapman-Kolmogorov check: moves over several steps, against the powers of
// a fit.
//
// It takes every run of that many recorded steps within one group, so the runs
// overlap. A record that stops has no later runs. So a run expects the chances
// of its last state given that the record lasted through the ones before.
#pragma once

#include <utility>
#include <vector>

#include "core/fit_test/plan.h"
#include "core/fit_test/residual_table.h"
#include "core/fit_test/step_family.h"

namespace ergodic {

class LongerLags {
 public:
  // `lags` rise from 2 or more, and are the strata of the table.
  explicit LongerLags(std::vector<int> lags) : lags_(std::move(lags)) {}

  // Adds the runs of `sample`, to which `family` was last refitted, to a
  // `table` that has all_moves().
  void add(const StepFamily& family, const Plan& plan, const Sample& sample,
           ResidualTable& table);

 private:
  // Appends a matrix of histories by states to chances_, for each lag.
  void add_powers(const StepFamily& family, const Plan& plan, int group);

  std::vector<int> lags_;
  std::vector<double> chances_;
  Matrix power_;
  Matrix next_;
};

}  // namespace ergodic
