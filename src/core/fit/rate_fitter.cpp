#include "core/fit/rate_fitter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ergodic {
namespace {

// Visits cannot tell a rate from infinity if it gives this many jumps in the
// shortest lag.
constexpr double kJumpsInShortestLag = 1e3;
// The jumps in the longest lag set the cost of uniformisation. They are limited
// so that the powers take about kMostEntries doubles, within these bounds.
constexpr double kMostEntries = 4e6;
constexpr double kJumpsInLongestLag[] = {500, 1e5};

// One step changes a rate by no more than this factor, unless it is small.
constexpr double kLargestFactor = 5;

}  // namespace

RateFitter::RateFitter(const RatePattern& pattern)
    : likelihood_(pattern), rates_(Vector::Zero(pattern.n_rates())) {}

double RateFitter::most_ticks() const {
  const RatePattern& pattern = likelihood_.pattern();
  return std::clamp(kMostEntries / pattern.n_states / (pattern.n_rates() + 1),
                    kJumpsInLongestLag[0], kJumpsInLongestLag[1]);
}

void RateFitter::set_data(const std::vector<Interval>& intervals) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  likelihood_.set_data(intervals);
  double time = 0;
  double shortest = kInfinity;
  total_weight_ = 0;
  least_weight_ = kInfinity;
  for (const Interval& interval : likelihood_.data()) {
    time += interval.weight * interval.lag;
    total_weight_ += interval.weight;
    least_weight_ = std::min(least_weight_, interval.weight);
    if (interval.lag > 0) shortest = std::min(shortest, interval.lag);
  }
  const RatePattern& pattern = likelihood_.pattern();
  mean_lag_ = time > 0 ? time / total_weight_ : 1;
  ceiling_ = time > 0 ? std::min(kJumpsInShortestLag / shortest,
                                 most_ticks() / likelihood_.longest_lag())
                      : kJumpsInShortestLag;
  if (pattern.all_timed) ceiling_ = kInfinity;
}

void RateFitter::count_rates(double extra) {
  const std::vector<Move>& moves = likelihood_.pattern().moves;
  const std::vector<Interval>& data = likelihood_.data();
  const int n_rates = static_cast<int>(moves.size());
  for (auto first = data.begin(), last = first; first != data.end();
       first = last) {
    const int from = first->from;
    double time = 0;
    // Changes of state that took several moves are shared among all the rates.
    double shared = extra;
    Vector seen = Vector::Zero(n_rates);
    for (; last != data.end() && last->from == from; ++last) {
      time += last->weight * last->lag;
      if (last->to == from) continue;
      const auto direct =
          std::find_if(moves.begin(), moves.end(), [&](const Move& move) {
            return move.from == from && move.to == last->to;
          });
      (direct == moves.end() ? shared : seen[direct - moves.begin()]) +=
          last->weight;
    }
    shared /= static_cast<double>(
        std::count_if(moves.begin(), moves.end(),
                      [&](const Move& move) { return move.from == from; }));
    for (int r = 0; r < n_rates; ++r) {
      if (moves[r].from == from && time > 0) {
        rates_[r] = (seen[r] + shared) / time;
      }
    }
  }
}

const Vector& RateFitter::crude_rates() {
  rates_.setConstant(1 / mean_lag_);
  count_rates(least_weight_ / 2);
  return rates_;
}

void RateFitter::evaluate(const Vector& x, bool /*with_outer*/,
                          Derivatives& result) {
  likelihood_.evaluate(x, result, settings_->checkpoint);
}

std::pair<double, double> RateFitter::limits(const Vector& x, int at,
                                             const Derivatives& here) const {
  // An interval that cannot do without a rate has a score of about 1 or more in
  // its logarithm. A rate with no such interval may drop to zero.
  const double rate = x[at];
  const bool needed = rate * rate * here.outer(at, at) > least_weight_ / 4;
  return {needed ? rate / kLargestFactor : 0,
          std::min(kLargestFactor * rate + 1 / mean_lag_, ceiling_)};
}

FitStatus RateFitter::climb(const FitSettings& settings) {
  settings_ = &settings;
  evaluate(rates_, true, current_);
  const bool possible = std::isfinite(current_.log_likelihood);
  if (!possible || likelihood_.pattern().all_timed) {
    return {possible, 0, current_.log_likelihood};
  }
  return optimiser_.climb(*this, rates_, current_, settings);
}

FitStatus RateFitter::fit(const FitSettings& settings) {
  if (likelihood_.pattern().all_timed) {
    return fit(Vector::Zero(rates_.size()), settings);
  }
  // Slower rates rescue a long stay whose chance underflows.
  constexpr int kMostSlowings = 4;
  rates_ = crude_rates().cwiseMin(ceiling_);
  for (int slowed = 0;; ++slowed, rates_ /= kLargestFactor) {
    const FitStatus status = climb(settings);
    if (std::isfinite(status.log_likelihood) || slowed == kMostSlowings) {
      return status;
    }
  }
}

FitStatus RateFitter::fit(const Vector& start, const FitSettings& settings) {
  const bool closed_form = likelihood_.pattern().all_timed;
  rates_ = start.cwiseMin(ceiling_);
  if (closed_form) count_rates(0);
  const FitStatus status = climb(settings);
  return closed_form || std::isfinite(status.log_likelihood) ? status
                                                             : fit(settings);
}

}  // namespace ergodic
