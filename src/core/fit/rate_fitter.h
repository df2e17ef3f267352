// Maximum-likelihood rates of one generator, from intervals between known
// states. It is several times as fast as the general likelihood on such data.
//
// It climbs on the rates themselves, with exact second derivatives, so that a
// rate whose estimate is zero gets there in a few steps. Where every move is
// timed, a rate is its count over the time at risk.
#pragma once

#include <vector>

#include "core/fit/intervals.h"
#include "core/fit/optimiser.h"
#include "core/fit/rate_likelihood.h"
#include "core/fit/status.h"
#include "core/support/dense.h"

namespace ergodic {

// Use one for each thread, and keep it for refits: it reuses its memory.
class RateFitter : Objective {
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
  const Derivatives& derivatives() const { return current_; }
  // A rate that runs to infinity is stopped here, if not before.
  double ceiling() const { return ceiling_; }
  // The most jumps that the longest lag may hold, which sets the cost.
  double most_ticks() const;
  // The moves seen, and half a move more, over the time after each state.
  const Vector& crude_rates();

 private:
  // Sets rates_ to counts over times at risk, with `extra` moves added to those
  // that leave each state. A state that no interval begins in is not changed.
  void count_rates(double extra);
  FitStatus climb(const FitSettings& settings);

  void evaluate(const Vector& x, bool with_outer, Derivatives& result) override;
  bool has_information() const override { return true; }
  std::pair<double, double> limits(const Vector& x, int at,
                                   const Derivatives& here) const override;
  double total_weight() const override { return total_weight_; }

  Optimiser optimiser_;
  const FitSettings* settings_ = nullptr;
  RateLikelihood likelihood_;
  double ceiling_ = 0;
  double mean_lag_ = 1;
  double least_weight_ = 1;
  double total_weight_ = 0;

  Vector rates_;
  Derivatives current_;
};

}  // namespace ergodic
