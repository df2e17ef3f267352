#include "core/fit_test/speed_scores.h"

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

// With less variance than this, as where nothing can move, a score is rounding.
constexpr double kLeastVariance = 1e-12;

double standardized(double score, double variance) {
  return variance > kLeastVariance ? score / std::sqrt(variance) : 0;
}

double midpoint(const Observation& seen) { return seen.time + seen.lag / 2; }

}  // namespace

double trend_score(const Sample& sample,
                   const std::vector<Forecast>& forecasts) {
  // One visit's information can be negative, and then counts as none.
  const auto information = [&](std::size_t i) {
    return sample[i].weight * std::max(forecasts[i].information, 0.0);
  };
  double total = 0;
  double moment = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    total += information(i);
    moment += information(i) * midpoint(sample[i]);
  }
  if (total <= kLeastVariance) return 0;
  double score = 0;
  double variance = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Observation& seen = sample[i];
    const double time = midpoint(seen) - moment / total;
    // A dated jump has the speed at the interval's end, not its mean speed.
    score += seen.weight * (time * forecasts[i].score +
                            (forecasts[i].dated ? seen.lag / 2 : 0));
    variance += information(i) * time * time;
  }
  return standardized(score, variance);
}

double frailty_score(const Plan& plan, const Sample& sample,
                     const std::vector<Forecast>& forecasts) {
  double excess = 0;
  double variance = 0;
  double score = 0;
  double information = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    score += forecasts[i].score;
    information += forecasts[i].information;
    if (i + 1 == sample.size() || !plan.same_unit(sample[i], sample[i + 1])) {
      excess += score * score - information;
      variance += 2 * information * information;
      score = information = 0;
    }
  }
  return standardized(excess, variance);
}

}  // namespace ergodic
