#include "core/fit/uniformization.h"

#include <algorithm>

namespace ergodic {

TickChain::TickChain(const RatePattern& pattern)
    : moves(pattern.moves), move(moves.size()), stay(pattern.n_states) {}

void TickChain::set_rates(const Vector& rates, double least_speed) {
  std::fill(stay.begin(), stay.end(), 0.0);
  for (int r = 0; r < rates.size(); ++r) stay[moves[r].from] += rates[r];
  speed = std::max(least_speed, *std::max_element(stay.begin(), stay.end()));
  for (int r = 0; r < rates.size(); ++r) move[r] = rates[r] / speed;
  for (double& leaving : stay) leaving = (speed - leaving) / speed;
}

TickPowers::TickPowers(const RatePattern& pattern, bool derivatives)
    : n_states_(pattern.n_states),
      width_(derivatives ? (pattern.n_rates() / kBlock + 1) * kBlock : 1),
      table_(stride()) {}

void TickPowers::restart(int from) {
  std::fill_n(table_.begin(), stride(), 0.0);
  table_[static_cast<std::size_t>(from) * width_] = 1;
  n_powers_ = 1;
}

void TickPowers::add_power(const TickChain& chain) {
  const std::size_t used = n_powers_ * stride();
  if (table_.size() < used + stride()) table_.resize(used + stride());
  const Eigen::Map<const Matrix> last(&table_[used - stride()], n_states_,
                                      width_);
  Eigen::Map<Matrix> next(&table_[used], n_states_, width_);
  for (int i = 0; i < n_states_; ++i) next.row(i) = chain.stay[i] * last.row(i);
  for (int r = 0; r < static_cast<int>(chain.moves.size()); ++r) {
    const auto [from, to] = chain.moves[r];
    next.row(to) += chain.move[r] * last.row(from);
    if (width_ > 1) {
      const double flow = last(from, 0) / chain.speed;
      next(to, 1 + r) += flow;
      next(from, 1 + r) -= flow;
    }
  }
  ++n_powers_;
}

// Stirling's series, since std::lgamma() writes to a global.
double TickWeights::chance(int ticks, double mean) {
  constexpr double kTwoPi = 6.283185307179586;
  const double k = ticks;
  const double correction =
      (1.0 / 12 - (1.0 / 360 - 1.0 / (1260 * k * k)) / (k * k)) / k;
  return std::exp(k - mean + k * std::log1p((mean - k) / k) - correction) /
         std::sqrt(kTwoPi * k);
}

}  // namespace ergodic
