// When an iterative fit stops, and how it ended.
#pragma once

#include <functional>

namespace ergodic {

struct FitSettings {
  // A fit has converged once a further step promises less log-likelihood than
  // this. The estimate is then within sqrt(2 * tolerance) standard errors of
  // the maximum, so 1e-6 is plenty for a replicate.
  double tolerance = 1e-12;
  int max_iterations = 500;
  // Called often. It throws to interrupt the fit.
  std::function<void()> checkpoint = [] {};
};

struct FitStatus {
  bool converged = false;
  int iterations = 0;
  double log_likelihood = 0;
};

}  // namespace ergodic
