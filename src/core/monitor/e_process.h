// An e-process against a reference chain: evidence whose mean stays 1 while
// the reference is true.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// Each row has four Dirichlet priors centred on its reference row, whose masses
// are 1, 10, 100 and 1,000 for each cell. Each gives a Bayes factor against the
// reference. The evidence is half the mean over priors of the product over
// rows, plus half the mean over rows and priors: a martingale under the
// reference, which starts at 1.
//
// An EProcess is a view of size() doubles that its caller owns, so that it can
// be saved as plain numbers. None of them is an index.
class EProcess {
 public:
  static constexpr int kPriors = 4;

  static std::size_t size(const SparseRows& reference) {
    return kRowSize * (std::size_t{1} + reference.n_states()) +
           reference.n_cells();
  }

  EProcess(const SparseRows& reference, double* memory)
      : reference_(&reference),
        whole_(memory),
        counts_(memory + kRowSize * (std::size_t{1} + reference.n_states())),
        row_share_(1.0 / reference.n_states()) {}

  void reset();

  // Takes in the move in `cell` out of `state`. `odds` is at most one over its
  // chance. Constant time.
  void observe(int state, int cell, double odds) {
    double* const row = row_of(state);
    const double mass = reference_->size(state);
    const double favour = counts_[cell]++ * odds;
    const double moves = row[kTotal]++;
    const double before = plain_sum(row);
    bool in_range = true;
    for (int prior = 0; prior < kPriors; ++prior) {
      const double weight = mass * kPriorMass[prior];
      const double factor = (weight + favour) / (weight + moves);
      const double own = row[prior] *= factor;
      const double all = whole_[prior] *= factor;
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

  // Clears the rounding error of the running sum. Linear in the states.
  void refresh();

  // These never overflow. The first is linear in the states.
  double log_evidence() const;
  double log_evidence(int state) const;

  double count(int cell) const { return counts_[cell]; }

 private:
  // A row, and the product over rows, hold a mantissa for each prior, then its
  // binary exponent, then the weight that the mantissa has in a plain sum. Last
  // come a row's moves, or the running sum over rows.
  static constexpr std::size_t kExponents = kPriors;
  static constexpr std::size_t kWeights = 2 * kExponents;
  static constexpr std::size_t kTotal = 3 * kExponents;
  static constexpr std::size_t kRowSize = kTotal + 1;
  static constexpr double kPriorMass[kPriors] = {1, 10, 100, 1000};
  static constexpr double kHuge = 0x1p256;
  static constexpr double kTiny = 0x1p-256;

  static double plain_sum(const double* row) {
    const double* const weights = row + kWeights;
    return (row[0] * weights[0] + row[1] * weights[1]) +
           (row[2] * weights[2] + row[3] * weights[3]);
  }
  static void rescale(double* row);
  double* row_of(int state) const { return whole_ + kRowSize * (state + 1); }

  const SparseRows* reference_;
  double* whole_;
  double* counts_;
  double row_share_;
};

}  // namespace ergodic
