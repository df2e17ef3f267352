// The evidence that bets on the rows of a reference have gathered.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace ergodic {

// Each row has a bet for each of four priors, and each move multiplies them by
// factors whose mean is 1 under the reference. The evidence is half the mean
// over priors of the product over rows, plus half the mean over rows and
// priors: a martingale under the reference, which starts at 1.
//
// This is a view of size() doubles that its caller owns, so that it can be
// saved as plain numbers. None of them is an index.
class RowEvidence {
 public:
  static constexpr int kPriors = 4;
  // What each prior is worth in moves, for each possible next state.
  static constexpr double kPriorMass[kPriors] = {1, 10, 100, 1000};
  using Factors = std::array<double, kPriors>;

  static std::size_t size(int n_rows) {
    return kRowSize * (std::size_t{1} + n_rows);
  }

  RowEvidence(int n_rows, double* memory)
      : n_rows_(n_rows), whole_(memory), row_share_(1.0 / n_rows) {}

  void reset();

  // Takes in a move out of the row `index`. Constant time.
  void multiply(int index, const Factors& factors) {
    double* const row = row_of(index);
    ++row[kTotal];
    const double before = plain_sum(row);
    bool in_range = true;
    for (int prior = 0; prior < kPriors; ++prior) {
      const double own = row[prior] *= factors[prior];
      const double all = whole_[prior] *= factors[prior];
      in_range &= (own < kHuge) & (own > kTiny) & (all < kHuge) & (all > kTiny);
    }
    if (!in_range) {
      rescale(row);
      rescale(whole_);
    }
    whole_[kTotal] += plain_sum(row) - before;
  }

  // The evidence in constant time, from a running sum. It is right to rounding
  // error while no part of it has passed 2^256.
  double rough_evidence() const {
    return (plain_sum(whole_) + whole_[kTotal] * row_share_) / (2 * kPriors);
  }

  // Clears the rounding error of the running sum. Linear in the rows.
  void refresh();

  // These never overflow. The first is linear in the rows.
  double log_evidence() const;
  double log_evidence(int index) const;

  double moves(int index) const { return row_of(index)[kTotal]; }

 private:
  // A row, and the product over rows, hold a mantissa for each prior, then its
  // binary exponent, then the weight that the mantissa has in a plain sum. Last
  // come a row's moves, or the running sum over rows.
  static constexpr std::size_t kExponents = kPriors;
  static constexpr std::size_t kWeights = 2 * kExponents;
  static constexpr std::size_t kTotal = 3 * kExponents;
  static constexpr std::size_t kRowSize = kTotal + 1;
  static constexpr double kHuge = 0x1p256;
  static constexpr double kTiny = 0x1p-256;

  static double plain_sum(const double* row) {
    const double* const weights = row + kWeights;
    return (row[0] * weights[0] + row[1] * weights[1]) +
           (row[2] * weights[2] + row[3] * weights[3]);
  }
  static void rescale(double* row);
  double* row_of(int index) const { return whole_ + kRowSize * (index + 1); }
  const double* end() const { return whole_ + size(n_rows_); }

  int n_rows_;
  double* whole_;
  double row_share_;
};

}  // namespace ergodic
