// Maximum-likelihood rates of a chain in continuous time.
//
// Newton's method with Levenberg and Marquardt's damping, on the rates
// themselves and between bounds, so that a rate whose estimate is zero gets
// there in a few steps. Where every move is timed, a rate is its count over the
// time at risk. The likelihood of visits need not be concave: the maximum found
// is the one uphill from the start.
#pragma once

#include <vector>

#include "core/fit/intervals.h"
#include "core/fit/rate_likelihood.h"
#include "core/fit/status.h"
#include "core/support/dense.h"

namespace ergodic {

// Use one for each thread, and keep it for refits: it reuses its memory.
//
//   fitter.set_data(intervals);
//   const FitStatus status = fitter.fit(start);  // or fitter.fit()
//   rows.set_rates(fitter.rates());              // a LagRows
class RateFitter {
 public:
  explicit RateFitter(const RatePattern& pattern);

  // Weights should average about 1 or more, as counts do.
  void set_data(const std::vector<Interval>& intervals);

  // Starts from crude rates: the moves seen, over the time after each state.
  // Data that the pattern cannot give end with a log-likelihood of minus
  // infinity, and have not converged.
  FitStatus fit(const FitSettings& settings = {});
  // Starts from `start`, unless the data are impossible there. A rate on which
  // the data say nothing keeps its start.
  FitStatus fit(const Vector& start, const FitSettings& settings = {});

  // The last fit, in the order of the pattern's moves, and its derivatives.
  const Vector& rates() const { return rates_; }
  const RateDerivatives& derivatives() const { return current_; }
  // A rate that runs to infinity is stopped here, if not before.
  double ceiling() const { return ceiling_; }
  double mean_lag() const { return mean_lag_; }
  RateLikelihood& likelihood() { return likelihood_; }

 private:
  // Sets rates_ to counts over times at risk, with `extra` moves added to those
  // that leave each state. A state that no interval begins in is not changed.
  void count_rates(double extra);
  bool start_crudely();
  FitStatus climb(const FitSettings& settings);
  // Sets step_ and trial_rates_, and returns the gain that they promise, which
  // is negative if the damped `curvature` is not positive definite.
  double propose(const Matrix& curvature, double damping);

  RateLikelihood likelihood_;
  double ceiling_ = 0;
  double mean_lag_ = 1;
  double least_weight_ = 1;
  double total_weight_ = 0;

  Vector rates_;
  Vector trial_rates_;
  RateDerivatives current_;
  RateDerivatives trial_;
  Vector step_;
  Vector target_;
  Matrix system_;
  std::vector<bool> held_;
};

}  // namespace ergodic
