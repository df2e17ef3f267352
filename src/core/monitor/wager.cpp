#include "core/monitor/wager.h"

#include <algorithm>
#include <limits>

namespace ergodic {
namespace {

// A sum of numbers of the form mantissa * 2^exponent.
class ScaledSum {
 public:
  void add(double mantissa, double exponent) {
    if (exponent > exponent_) {
      sum_ *= std::exp2(exponent_ - exponent);
      exponent_ = exponent;
    }
    sum_ += exponent == exponent_ ? mantissa
                                  : mantissa * std::exp2(exponent - exponent_);
  }
  double log() const { return std::log(sum_) + exponent_ * std::log(2.0); }

 private:
  double sum_ = 0;
  double exponent_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

void Wager::reset() {
  std::fill_n(whole_, size(*reference_), 0.0);
  for (double* row = whole_; row < counts_; row += kRowSize) {
    std::fill_n(row, kLevels, 1.0);
    std::fill_n(row + kWeights, kLevels, 1.0);
  }
  whole_[kTotal] = static_cast<double>(kLevels) * reference_->n_states();
}

void Wager::rescale(double* row) {
  for (int level = 0; level < kLevels; ++level) {
    if (row[level] < kHuge && row[level] > kTiny) continue;
    int shift = 0;
    row[level] = std::frexp(row[level], &shift);
    const double exponent = row[kExponents + level] += shift;
    // The cut-offs keep plain sums clear of subnormal numbers and of overflow.
    row[kWeights + level] =
        exponent < -600 ? 0 : std::exp2(std::min(exponent, 600.0));
  }
}

void Wager::refresh() {
  whole_[kTotal] = 0;
  for (int state = 0; state < reference_->n_states(); ++state) {
    whole_[kTotal] += plain_sum(row_of(state));
  }
}

double Wager::log_evidence() const {
  ScaledSum sum;
  for (const double* row = whole_; row < counts_; row += kRowSize) {
    const double share = row == whole_ ? 1 : row_share_;
    for (int level = 0; level < kLevels; ++level) {
      sum.add(row[level] * share / (2 * kLevels), row[kExponents + level]);
    }
  }
  return sum.log();
}

double Wager::log_evidence(int state) const {
  const double* const row = row_of(state);
  ScaledSum sum;
  for (int level = 0; level < kLevels; ++level) {
    sum.add(row[level] / kLevels, row[kExponents + level]);
  }
  return sum.log();
}

}  // namespace ergodic
