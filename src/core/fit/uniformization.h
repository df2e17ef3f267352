// Rows of P(t) = exp(Q t) at many lags t, by uniformisation (Jensen 1953).
//
// Let a clock tick at a `speed` no less than any state's rate of leaving, and
// let R = I + Q / speed. Then P(t) is the sum over k of R^k times the Poisson
// chance of k ticks in a time t. No term is negative, so small entries keep
// their relative accuracy, whatever the eigenvalues of Q. The powers of R serve
// every lag. Time and memory grow with speed times the longest lag.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/fit/intervals.h"
#include "core/support/dense.h"

namespace ergodic {

// The matrix R.
struct TickChain {
  double speed = 1;
  std::vector<Move> moves;
  // The chance of each of `moves` at a tick, and of staying in each state.
  std::vector<double> move;
  std::vector<double> stay;

  explicit TickChain(const RatePattern& pattern);
  // `least_speed` must be positive: it serves where all the rates are zero.
  void set_rates(const Vector& rates, double least_speed);
};

// One row of R^0, R^1, and so on, computed as far as it is asked for.
class TickPowers {
 public:
  // Entries are padded to a multiple of this, so that sums stay in registers.
  static constexpr int kBlock = 8;

  // With `derivatives`, each entry is followed by its derivative in each rate,
  // at a fixed speed.
  TickPowers(const RatePattern& pattern, bool derivatives);

  void restart(int from);
  // Makes the powers up to R^ticks available, and invalidates pointers.
  void reach(const TickChain& chain, int ticks) {
    while (n_powers_ <= ticks) add_power(chain);
  }
  const double* at(int ticks, int state) const {
    return &table_[ticks * stride() + static_cast<std::size_t>(state) * width_];
  }
  // The doubles in an entry, and between an entry and that of the next power.
  int width() const { return width_; }
  std::size_t stride() const {
    return static_cast<std::size_t>(n_states_) * width_;
  }

 private:
  void add_power(const TickChain& chain);

  int n_states_;
  int width_;
  int n_powers_ = 0;
  std::vector<double> table_;
};

// The Poisson chances of the numbers of ticks that matter to a sum.
class TickWeights {
 public:
  // The sum over k of Poisson(k; mean) * term(k), for terms between 0 and 1.
  // Each tail is cut where it is negligible beside the sum so far.
  template <typename Term>
  double sum(double mean, Term term) {
    const int mode = mean < kLeastMode ? 0 : static_cast<int>(mean);
    const double peak = mode == 0 ? std::exp(-mean) : chance(mode, mean);
    double total = 0;
    double weight = peak;
    int k = mode;
    for (; k <= mean || weight > kNegligible * total + kUnderflow; ++k) {
      if (k >= static_cast<int>(weights_.size())) weights_.resize(2 * k + 64);
      weights_[k] = weight;
      total += weight * term(k);
      weight *= mean / (k + 1);
    }
    end_ = k;
    weight = peak;
    for (k = mode; k > 0 && weight > kNegligible * total + kUnderflow; --k) {
      weight *= k / mean;
      weights_[k - 1] = weight;
      total += weight * term(k - 1);
    }
    begin_ = k;
    return total;
  }

  // The ticks of the last sum are from begin() up to end().
  int begin() const { return begin_; }
  int end() const { return end_; }
  double operator[](int ticks) const { return weights_[ticks]; }

 private:
  // Below this mean nearly every term from zero ticks matters. From it on,
  // Stirling's series is exact to rounding.
  static constexpr double kLeastMode = 40;
  static constexpr double kNegligible = 1e-15;
  // Ends a sum whose terms are all zero.
  static constexpr double kUnderflow = 1e-300;

  static double chance(int ticks, double mean);

  std::vector<double> weights_;
  int begin_ = 0;
  int end_ = 0;
};

}  // namespace ergodic
