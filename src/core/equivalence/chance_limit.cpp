#include "core/equivalence/chance_limit.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ergodic {
namespace {

struct Rate {
  double rate;
  // 1 - exp(-rate).
  double slope;
  double log_weight;
};

constexpr int kRates = 28;

// The rates halve from 4. Most weight is on those that suit some hundreds to
// some tens of thousands of trials; the tail serves up to 2^53.
std::array<Rate, kRates> make_rates() {
  std::array<Rate, kRates> rates{};
  double sum = 0;
  for (int k = 0; k < kRates; ++k) {
    const double rate = std::ldexp(4.0, -k);
    const double spread = (k - 4.3) / 2.5;
    const double weight = std::pow(1 + spread * spread, -1.5);
    rates[k] = {rate, -std::expm1(-rate), std::log(weight)};
    sum += weight;
  }
  for (Rate& rate : rates) rate.log_weight -= std::log(sum);
  return rates;
}

}  // namespace

double anytime_limit(double hits, double trials, double surprise) {
  static const std::array<Rate, kRates> rates = make_rates();
  if (hits >= trials) return 1;
  // Each rate alone gives a limit. From the least of them, Newton's steps on a
  // convex function stay above the root, so stopping early is safe.
  double limit = 1;
  for (const Rate& r : rates) {
    const double exponent = (r.rate * hits + surprise - r.log_weight) / trials;
    limit = std::min(limit, -std::expm1(-exponent) / r.slope);
  }
  for (int step = 0; step < 3; ++step) {
    double value = 0;
    double derivative = 0;
    for (const Rate& r : rates) {
      const double term = std::exp(r.log_weight - surprise - r.rate * hits -
                                   trials * std::log1p(-limit * r.slope));
      value += term;
      derivative += term * trials * r.slope / (1 - limit * r.slope);
    }
    if (!(value > 1)) break;
    limit -= std::log(value) * value / derivative;
  }
  return limit;
}

}  // namespace ergodic
