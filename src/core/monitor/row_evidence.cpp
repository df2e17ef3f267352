#include "core/monitor/row_evidence.h"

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

void RowEvidence::reset() {
  std::fill_n(whole_, size(n_rows_), 0.0);
  for (double* row = whole_; row < end(); row += kRowSize) {
    std::fill_n(row, kPriors, 1.0);
    std::fill_n(row + kWeights, kPriors, 1.0);
  }
  whole_[kTotal] = static_cast<double>(kPriors) * n_rows_;
}

void RowEvidence::rescale(double* row) {
  for (int prior = 0; prior < kPriors; ++prior) {
    if (row[prior] < kHuge && row[prior] > kTiny) continue;
    int shift = 0;
    row[prior] = std::frexp(row[prior], &shift);
    const double exponent = row[kExponents + prior] += shift;
    // The cut-offs keep plain sums clear of subnormal numbers and of overflow.
    row[kWeights + prior] =
        exponent < -600 ? 0 : std::exp2(std::min(exponent, 600.0));
  }
}

void RowEvidence::refresh() {
  whole_[kTotal] = 0;
  for (int index = 0; index < n_rows_; ++index) {
    whole_[kTotal] += plain_sum(row_of(index));
  }
}

double RowEvidence::log_evidence() const {
  ScaledSum sum;
  for (const double* row = whole_; row < end(); row += kRowSize) {
    const double share = row == whole_ ? 1 : row_share_;
    for (int prior = 0; prior < kPriors; ++prior) {
      sum.add(row[prior] * share / (2 * kPriors), row[kExponents + prior]);
    }
  }
  return sum.log();
}

double RowEvidence::log_evidence(int index) const {
  const double* const row = row_of(index);
  ScaledSum sum;
  for (int prior = 0; prior < kPriors; ++prior) {
    sum.add(row[prior] / kPriors, row[kExponents + prior]);
  }
  return sum.log();
}

}  // namespace ergodic
