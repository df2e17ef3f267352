// What each observation of a sample knows of its unit's past.
#pragma once

#include <vector>

#include "core/fit_test/plan.h"

namespace ergodic {

struct Past {
  // The state before the observation's history, or -1 if that is unknown.
  int before = -1;
  // The lag of a visit. Of a dated stay, the time for which it has lasted.
  double wait = 0;
};

// For steps or visits. A history has `n_earlier` values for each first state.
void recall_visits(const Plan& plan, const Sample& sample, int n_earlier,
                   std::vector<Past>& pasts);

// For paths whose every move is dated. Copies `sample` to `pieces`, cut where
// the time since entry passes one of `times`, or the time in a state one of
// `waits`. Both rise. Cutting leaves the likelihood as it is.
void cut_sojourns(const Plan& plan, const Sample& sample,
                  const std::vector<double>& times,
                  const std::vector<double>& waits, Sample& pieces,
                  std::vector<Past>& pasts);

}  // namespace ergodic
