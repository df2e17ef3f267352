#include "core/forecast/long_horizon.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/model/continuous.h"
#include "core/spectrum/powers.h"

namespace ergodic {

Vector repeated_reward(Matrix chain, Vector reward, double decay, double count,
                       const Execution& execution) {
  Vector total = Vector::Zero(reward.size());
  // `chain`, `reward` and `decay` are those of a stretch that keeps doubling.
  while (count > 0) {
    const double discount = std::exp(-decay);
    if (std::fmod(count, 2) == 1) total = reward + discount * (chain * total);
    count = std::floor(count / 2);
    if (count == 0) break;
    reward += discount * (chain * reward);
    chain = compose(chain, chain, execution);
    decay *= 2;
  }
  return total;
}

Vector integrated_reward(const Matrix& generator, const Vector& reward,
                         double decay, double time,
                         const Execution& execution) {
  constexpr int kTerms = 18;
  const double rate = -generator.diagonal().minCoeff();
  // The series below makes at most kTerms jumps, and a reward may be one jump
  // away for each state.
  const double size = std::max((rate + decay) * time,
                               static_cast<double>(generator.rows()) / kTerms);
  if (!(time >= 0 && size < 1e300)) {
    throw std::invalid_argument("The horizon is too long for these rates.");
  }
  const int doublings = std::max(std::ilogb(size) + 2, 0);
  const double stretch = std::ldexp(time, -doublings);

  // With B = (Q + rate I) stretch and a = (rate + decay) stretch, the integral
  // over one stretch is its length times exp(-a) times the sum over j and k of
  // a^j B^k reward / (j + k + 1)!.
  Matrix jumps = generator;
  jumps.diagonal().array() += rate;
  jumps *= stretch;
  const double a = (rate + decay) * stretch;
  Vector waiting = reward;
  Vector term = reward;
  Vector sum = reward;
  for (int degree = 1; degree <= kTerms; ++degree) {
    waiting *= a / (degree + 1);
    term = waiting + jumps * term / (degree + 1);
    sum += term;
  }
  return repeated_reward(transition_matrix(generator, stretch, execution),
                         stretch * std::exp(-a) * sum, decay * stretch,
                         std::ldexp(1.0, doublings), execution);
}

}  // namespace ergodic
