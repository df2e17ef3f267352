// The log-likelihood of rates in continuous time, with exact derivatives.
//
// An interval contributes P(lag)[from, to] (Kalbfleisch and Lawless 1985). One
// that ends in a timed state contributes the density of entering it, the sum
// over k of P(lag)[from, k] Q[k, to]. Where every move is timed, it contributes
// exp(Q[from, from] lag), times Q[from, to] if the state changes.
#pragma once

#include <vector>

#include "core/fit/intervals.h"
#include "core/fit/uniformization.h"
#include "core/panel/likelihood.h"

namespace ergodic {

// Derivatives are in the rates themselves, so they exist at a rate of zero.
class RateLikelihood {
 public:
  explicit RateLikelihood(const RatePattern& pattern);

  // Lags and weights must be finite, and not negative.
  void set_data(const std::vector<Interval>& intervals);
  // The data sorted by from, to and lag, with equal intervals merged. Those of
  // no weight, and stays in an absorbing state, are left out.
  const std::vector<Interval>& data() const { return data_; }
  const RatePattern& pattern() const { return pattern_; }
  double longest_lag() const { return longest_lag_; }

  // For p rates, an interval costs about p * (p + 15) operations, and more
  // where many jumps fit into its lag.
  void evaluate(
      const Vector& rates, Derivatives& result,
      const std::function<void()>& checkpoint = [] {});

 private:
  // Each of these leaves the interval's score in score_, after one unused
  // entry, and returns its log-likelihood.
  double score_timed(const Interval& interval, const Vector& rates);
  double score_visit(const Interval& interval);

  void add_curvature();

  RatePattern pattern_;
  std::vector<bool> absorbing_;
  std::vector<Interval> data_;
  double longest_lag_ = 0;

  TickChain chain_;
  TickPowers powers_;
  TickWeights weights_;
  // By tick and state: the derivative of the log-likelihood in that entry of
  // powers_, for the intervals from the present state.
  std::vector<double> adjoint_;
  Vector score_;
  // Padded as score_ is. The first row of outer_ collects the gradient.
  Matrix outer_;
  Matrix curvature_;
};

}  // namespace ergodic
