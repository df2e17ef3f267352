// Refits of the rates of each group, for one data set after another.
#pragma once

#include <vector>

#include "core/fit/rate_fitter.h"
#include "core/fit/uniformization.h"
#include "core/support/parallel.h"

namespace ergodic {

// A refit then lies within a few thousandths of a standard error of its
// maximum.
inline FitSettings refit_settings(const Worker& worker) {
  FitSettings settings;
  settings.tolerance = 1e-6;
  settings.checkpoint = worker.checkpoint;
  return settings;
}

// A fit in continuous time: the free rates, and their values in each group.
struct FittedRates {
  RatePattern pattern;
  std::vector<Vector> groups;
};

// Use one for each thread.
class RateRefitter {
 public:
  explicit RateRefitter(const FittedRates& fit)
      : fit_(&fit), fitter_(fit.pattern), rows_(fit.pattern) {}

  // Fits `intervals`, from the rates that `group` has. Did that converge?
  bool refit(int group, const std::vector<Interval>& intervals,
             const Worker& worker) {
    fitter_.set_data(intervals);
    const FitStatus status =
        fitter_.fit(fit_->groups[group], refit_settings(worker));
    rows_.set_rates(fitter_.rates());
    return status.converged;
  }

  // These are of the last refit.
  const Vector& rates() const { return fitter_.rates(); }
  const std::vector<double>& row(int from, double lag) {
    return rows_.row(from, lag);
  }

 private:
  const FittedRates* fit_;
  RateFitter fitter_;
  LagRows rows_;
};

}  // namespace ergodic
