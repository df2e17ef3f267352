#include "core/fit/rate_likelihood.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace ergodic {
namespace {

constexpr int kBlock = TickPowers::kBlock;
using Block = Eigen::Matrix<double, kBlock, 1>;

// A smaller likelihood has lost digits to underflow, and counts as zero.
constexpr double kLeastLikelihood = 1e-280;

// With more rates than this, each interval takes long enough to look for an
// interrupt.
constexpr int kManyRates = 200;
constexpr std::size_t kIntervalsPerLook = 1 << 12;

struct Precedes {
  bool operator()(const Interval& a, const Interval& b) const {
    return std::tie(a.from, a.to, a.lag) < std::tie(b.from, b.to, b.lag);
  }
};

// The first rate that an interval `from` a state can tell of, and the end of
// those. Where every move is timed, they are the rates out of that state.
std::pair<int, int> rates_in_play(const RatePattern& pattern, int from) {
  int first = 0;
  int end = pattern.n_rates();
  if (pattern.all_timed) {
    while (first < end && pattern.moves[first].from != from) ++first;
    while (first < end && pattern.moves[end - 1].from != from) --end;
  }
  return {first, end};
}

}  // namespace

RateLikelihood::RateLikelihood(const RatePattern& pattern)
    : pattern_(pattern),
      absorbing_(pattern.n_states, true),
      chain_(pattern),
      powers_(pattern, true),
      score_(powers_.width()),
      outer_(pattern.n_rates() + 1, powers_.width()),
      curvature_(pattern.n_rates(), pattern.n_rates()) {
  for (const Move& move : pattern.moves) {
    if (move.from == move.to ||
        (!pattern.all_timed && pattern.is_timed(move.from))) {
      throw std::invalid_argument("A rate stays put, or leaves a timed state.");
    }
    absorbing_[move.from] = false;
  }
}

void RateLikelihood::set_data(const std::vector<Interval>& intervals) {
  data_.clear();
  longest_lag_ = 0;
  for (const Interval& interval : intervals) {
    if (interval.weight > 0 &&
        !(absorbing_[interval.from] && interval.to == interval.from)) {
      data_.push_back(interval);
      longest_lag_ = std::max(longest_lag_, interval.lag);
    }
  }
  std::sort(data_.begin(), data_.end(), Precedes());
  std::size_t kept = 0;
  for (const Interval& interval : data_) {
    if (kept > 0 && !Precedes()(data_[kept - 1], interval)) {
      data_[kept - 1].weight += interval.weight;
    } else {
      data_[kept++] = interval;
    }
  }
  data_.resize(kept);
}

double RateLikelihood::score_timed(const Interval& interval,
                                   const Vector& rates) {
  score_.setZero();
  double stay = 0;
  double jump = interval.from == interval.to ? 1 : 0;
  for (int r = 0; r < rates.size(); ++r) {
    if (pattern_.moves[r].from != interval.from) continue;
    stay -= rates[r] * interval.lag;
    score_[1 + r] = -interval.lag;
    if (pattern_.moves[r].to == interval.to && rates[r] > 0) {
      jump = rates[r];
      score_[1 + r] += 1 / jump;
      curvature_(r, r) += interval.weight / (jump * jump);
    }
  }
  return stay + std::log(jump);
}

double RateLikelihood::score_visit(const Interval& interval) {
  const int to = interval.to;
  if (absorbing_[interval.from]) return -HUGE_VAL;
  // A timed state keeps nothing from one tick to the next, so its entry in the
  // following power is the chance of entering it at that very tick.
  const int ahead = pattern_.is_timed(to) ? 1 : 0;
  const double likelihood =
      weights_.sum(chain_.speed * interval.lag, [&](int k) {
        powers_.reach(chain_, k + ahead);
        return *powers_.at(k + ahead, to);
      });
  if (likelihood < kLeastLikelihood) return -HUGE_VAL;

  const int begin = weights_.begin();
  const int end = weights_.end();
  const double inverse = 1 / likelihood;
  for (int block = 0; block < powers_.width(); block += kBlock) {
    Block total = Block::Zero();
    for (int k = begin; k < end; ++k) {
      total += weights_[k] * Block::Map(powers_.at(k + ahead, to) + block);
    }
    score_.segment<kBlock>(block) = inverse * total;
  }
  const std::size_t n = pattern_.n_states;
  if (adjoint_.size() < (end + ahead) * n) adjoint_.resize((end + ahead) * n);
  const double share = interval.weight * inverse;
  for (int k = begin; k < end; ++k) {
    adjoint_[(k + ahead) * n + to] += share * weights_[k];
  }
  return std::log(ahead == 1 ? chain_.speed * likelihood : likelihood);
}

// Adds half of the weighted sum of each likelihood's second derivatives over
// itself; the other half is its transpose. R is linear in the rates, so one
// pass back through the ticks gives them from the first derivatives.
void RateLikelihood::add_curvature() {
  const std::size_t n = pattern_.n_states;
  const int n_rates = pattern_.n_rates();
  for (int k = static_cast<int>(adjoint_.size() / n) - 2; k > 0; --k) {
    const double* later = &adjoint_[(k + 1) * n];
    double* now = &adjoint_[k * n];
    for (std::size_t i = 0; i < n; ++i) now[i] += chain_.stay[i] * later[i];
    for (int r = 0; r < n_rates; ++r) {
      const auto [from, to] = pattern_.moves[r];
      now[from] += chain_.move[r] * later[to];
      curvature_.row(r) +=
          (later[to] - later[from]) / chain_.speed *
          Eigen::RowVectorXd::Map(powers_.at(k, from) + 1, n_rates);
    }
  }
  adjoint_.clear();
}

void RateLikelihood::evaluate(const Vector& rates, Derivatives& result,
                              const std::function<void()>& checkpoint) {
  const int n_rates = pattern_.n_rates();
  chain_.set_rates(rates, longest_lag_ > 0 ? 1 / longest_lag_ : 1);
  for (int i = 0; i < pattern_.n_states; ++i) {
    if (pattern_.is_timed(i)) chain_.stay[i] = 0;
  }
  outer_.setZero();
  curvature_.setZero();
  adjoint_.clear();
  // The optimiser compares sums over millions of intervals.
  long double total = 0;
  int first_rate = 0;
  int end_rate = 0;
  for (std::size_t at = 0; at < data_.size(); ++at) {
    const Interval& interval = data_[at];
    if (at == 0 || interval.from != data_[at - 1].from) {
      add_curvature();
      powers_.restart(interval.from);
      std::tie(first_rate, end_rate) = rates_in_play(pattern_, interval.from);
    }
    const double own = pattern_.all_timed ? score_timed(interval, rates)
                                          : score_visit(interval);
    if (own == -HUGE_VAL) {
      result.log_likelihood = -HUGE_VAL;
      return;
    }
    total += interval.weight * own;
    score_[0] = 1;
    const auto add_outer = [&](int r) {
      const double factor = interval.weight * score_[r];
      for (int block = std::max(r, first_rate) / kBlock * kBlock;
           block <= end_rate; block += kBlock) {
        Block::Map(&outer_(r, block)) += factor * score_.segment<kBlock>(block);
      }
    };
    add_outer(0);
    for (int r = first_rate; r < end_rate; ++r) add_outer(1 + r);
    if (n_rates > kManyRates || at % kIntervalsPerLook == 0) checkpoint();
  }
  add_curvature();

  result.log_likelihood = static_cast<double>(total);
  result.gradient = outer_.row(0).segment(1, n_rates);
  result.outer =
      outer_.block(1, 1, n_rates, n_rates).selfadjointView<Eigen::Upper>();
  if (pattern_.all_timed) {
    result.information = curvature_;
  } else {
    result.information = result.outer - curvature_ - curvature_.transpose();
  }
}

}  // namespace ergodic
