// Score tests of how often units change state, each with one degree of freedom
// and about standard normal. They are built on each prediction's observed less
// expected changes.
#pragma once

#include <cmath>
#include <vector>

#include "core/panel/predictor.h"

namespace ergodic {

// With less variance than this, as where nothing can move, a score is rounding.
inline double standardized(double score, double variance) {
  return variance > 1e-9 ? score / std::sqrt(variance) : 0;
}

// The score for the slope of some residuals on x, apart from their level.
class Slope {
 public:
  // Several like residuals may come as one, with the mean of their x and its
  // `spread`, which is a variance.
  void add(double x, double residual, double variance, double spread = 0) {
    residuals_ += residual;
    products_ += x * residual;
    total_ += variance;
    moment_ += x * variance;
    squares_ += (x * x + spread) * variance;
  }
  double score() const { return products_ - mean() * residuals_; }
  double variance() const { return squares_ - mean() * moment_; }

 private:
  double mean() const { return total_ > 0 ? moment_ / total_ : 0; }

  double residuals_ = 0;
  double products_ = 0;
  double total_ = 0;
  double moment_ = 0;
  double squares_ = 0;
};

// For a speed that rises with x, among the moves out of each history.
class SpeedTrend {
 public:
  void clear(int n_histories) { slopes_.assign(n_histories, {}); }
  void add(const Prediction& seen, double x, double spread = 0) {
    slopes_[seen.from].add(x, seen.weight * seen.excess,
                           seen.weight * seen.variance, spread);
  }
  double value() const {
    double score = 0;
    double variance = 0;
    for (const Slope& slope : slopes_) {
      score += slope.score();
      variance += slope.variance();
    }
    return standardized(score, variance);
  }

 private:
  std::vector<Slope> slopes_;
};

// For a speed that each unit draws once: do its earlier changes, beyond those
// expected, foretell the next? It is positive if units differ.
class Frailty {
 public:
  // The last three are those of a Prediction.
  void add(int unit, double weight, double excess, double variance) {
    if (unit != unit_) excess_ = expected_ = 0;
    unit_ = unit;
    // A unit's past counts for less than its face value while it is short.
    const double past = excess_ / (kPriorChanges + expected_);
    score_ += weight * past * excess;
    variance_ += weight * past * past * variance;
    excess_ += excess;
    expected_ += variance;
  }
  double value() const { return standardized(score_, variance_); }

 private:
  static constexpr double kPriorChanges = 4;

  int unit_ = -1;
  double excess_ = 0;
  double expected_ = 0;
  double score_ = 0;
  double variance_ = 0;
};

}  // namespace ergodic
