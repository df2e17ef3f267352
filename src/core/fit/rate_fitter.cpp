#include "core/fit/rate_fitter.h"

#include <Eigen/Cholesky>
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

// Damping is a multiple of the diagonal of the scores' outer product. The least
// keeps a flat direction from being singular. Above kTrustedDamping, a step may
// be short although the maximum is far.
constexpr double kLeastDamping = 1e-10;
constexpr double kFirstDamping = 1e-3;
constexpr double kTrustedDamping = 1;
constexpr double kMostDamping = 1e12;

// The relative rounding error of a log-likelihood, and of each interval's part.
constexpr double kRounding = 1e-14;

}  // namespace

RateFitter::RateFitter(const RatePattern& pattern)
    : likelihood_(pattern),
      rates_(Vector::Zero(pattern.n_rates())),
      trial_rates_(pattern.n_rates()),
      step_(pattern.n_rates()),
      target_(pattern.n_rates()),
      system_(pattern.n_rates(), pattern.n_rates()),
      held_(pattern.n_rates()) {}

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
  const double most_jumps =
      std::clamp(kMostEntries / pattern.n_states / (pattern.n_rates() + 1),
                 kJumpsInLongestLag[0], kJumpsInLongestLag[1]);
  mean_lag_ = time > 0 ? time / total_weight_ : 1;
  ceiling_ = time > 0 ? std::min(kJumpsInShortestLag / shortest,
                                 most_jumps / likelihood_.longest_lag())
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
    target_.setZero();
    for (; last != data.end() && last->from == from; ++last) {
      time += last->weight * last->lag;
      if (last->to == from) continue;
      const auto direct =
          std::find_if(moves.begin(), moves.end(), [&](const Move& move) {
            return move.from == from && move.to == last->to;
          });
      (direct == moves.end() ? shared : target_[direct - moves.begin()]) +=
          last->weight;
    }
    shared /= static_cast<double>(
        std::count_if(moves.begin(), moves.end(),
                      [&](const Move& move) { return move.from == from; }));
    for (int r = 0; r < n_rates; ++r) {
      if (moves[r].from == from && time > 0) {
        rates_[r] = std::min((target_[r] + shared) / time, ceiling_);
      }
    }
  }
}

bool RateFitter::start_crudely() {
  // Slower rates rescue a long stay whose chance underflows.
  constexpr int kMostSlowings = 4;
  rates_.setConstant(std::min(1 / mean_lag_, ceiling_));
  count_rates(least_weight_ / 2);
  for (int slowed = 0; slowed <= kMostSlowings; ++slowed) {
    if (slowed > 0) rates_ /= kLargestFactor;
    likelihood_.evaluate(rates_, current_);
    if (std::isfinite(current_.log_likelihood)) return true;
  }
  return false;
}

FitStatus RateFitter::fit(const FitSettings& settings) {
  if (likelihood_.pattern().all_timed) {
    return fit(Vector::Zero(rates_.size()), settings);
  }
  if (!start_crudely()) return {false, 0, current_.log_likelihood};
  return climb(settings);
}

FitStatus RateFitter::fit(const Vector& start, const FitSettings& settings) {
  const bool closed_form = likelihood_.pattern().all_timed;
  rates_ = start.cwiseMin(ceiling_);
  if (closed_form) count_rates(0);
  likelihood_.evaluate(rates_, current_);
  const bool possible = std::isfinite(current_.log_likelihood);
  if (closed_form) return {possible, 0, current_.log_likelihood};
  return possible ? climb(settings) : fit(settings);
}

double RateFitter::propose(const Matrix& curvature, double damping) {
  const Vector& gradient = current_.gradient;
  const int n_rates = static_cast<int>(rates_.size());
  const double unit = 1 / mean_lag_;
  step_.setZero();
  for (int r = 0; r < n_rates; ++r) {
    held_[r] = (rates_[r] == 0 && gradient[r] <= 0) ||
               (rates_[r] == ceiling_ && gradient[r] >= 0) ||
               current_.outer(r, r) == 0;
  }
  trial_rates_ = rates_;
  // Solve for the free rates, hold those that pass a bound at it, and repeat.
  for (bool passed = true; passed;) {
    system_ = curvature;
    system_.diagonal() += damping * current_.outer.diagonal();
    target_ = gradient;
    target_.noalias() -= system_ * step_;
    for (int r = 0; r < n_rates; ++r) {
      if (!held_[r]) continue;
      system_.row(r).setZero();
      system_.col(r).setZero();
      system_(r, r) = 1;
    }
    const Eigen::LLT<Eigen::Ref<Matrix>> factors(system_);
    if (factors.info() != Eigen::Success) return -1;
    factors.solveInPlace(target_);
    passed = false;
    for (int r = 0; r < n_rates; ++r) {
      if (held_[r]) continue;
      const double rate = rates_[r];
      // An interval that cannot do without a rate has a score of about 1 or
      // more in its logarithm. A rate with no such interval may drop to zero.
      const bool needed =
          rate * rate * current_.outer(r, r) > least_weight_ / 4;
      const double wanted = rate + target_[r];
      trial_rates_[r] =
          std::clamp(wanted, needed ? rate / kLargestFactor : 0,
                     std::min(kLargestFactor * rate + unit, ceiling_));
      if (trial_rates_[r] != wanted) {
        step_[r] = trial_rates_[r] - rate;
        held_[r] = passed = true;
      }
    }
  }
  step_ = trial_rates_ - rates_;
  target_.noalias() = curvature * step_;
  return step_.dot(gradient - target_ / 2);
}

FitStatus RateFitter::climb(const FitSettings& settings) {
  FitStatus status;
  double damping = kLeastDamping;
  while (status.iterations < settings.max_iterations &&
         damping < kMostDamping) {
    if (settings.checkpoint) settings.checkpoint();
    double promised = propose(current_.information, damping);
    // Far from the maximum the information may not be positive definite.
    if (promised < 0) promised = propose(current_.outer, damping);
    if (promised >= 0) {
      const double noise =
          kRounding * (total_weight_ - std::min(current_.log_likelihood, 0.0));
      if (promised <= settings.tolerance) {
        status.converged = damping <= kTrustedDamping;
        break;
      }
      ++status.iterations;
      likelihood_.evaluate(trial_rates_, trial_);
      const double gain = trial_.log_likelihood - current_.log_likelihood;
      if (gain > -noise) {
        rates_.swap(trial_rates_);
        std::swap(current_, trial_);
      }
      if (promised <= noise) {
        status.converged = damping <= kTrustedDamping;
        break;
      }
      if (gain > promised / 4) {
        damping = std::max(damping / 10, kLeastDamping);
        continue;
      }
    }
    damping = std::max(damping * 4, kFirstDamping);
  }
  status.log_likelihood = current_.log_likelihood;
  return status;
}

}  // namespace ergodic
