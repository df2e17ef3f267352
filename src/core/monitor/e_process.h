// An e-process against a reference chain: evidence whose mean stays 1 while
// the reference is true.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/chain/sparse_rows.h"
#include "core/monitor/row_evidence.h"

namespace ergodic {

// The bets are Bayes factors, for Dirichlet priors centred on each reference
// row. Like RowEvidence, it is a view of size() doubles.
class EProcess : public RowEvidence {
 public:
  using Reference = SparseRows;

  struct Move {
    int from;
    // Negative if the reference forbids the move.
    int cell;
    // At most one over its chance.
    double odds;
  };

  static std::size_t size(const SparseRows& reference) {
    return RowEvidence::size(reference.n_states()) + reference.n_cells();
  }

  EProcess(const SparseRows& reference, double* memory)
      : RowEvidence(reference.n_states(), memory),
        reference_(&reference),
        counts_(memory + RowEvidence::size(reference.n_states())) {}

  void reset() {
    RowEvidence::reset();
    std::fill_n(counts_, reference_->n_cells(), 0.0);
  }

  // Constant time.
  void observe(const Move& move) {
    const double mass = reference_->size(move.from);
    const double favour = counts_[move.cell]++ * move.odds;
    Factors factors{};
    for (int prior = 0; prior < kPriors; ++prior) {
      const double weight = mass * kPriorMass[prior];
      factors[prior] = (weight + favour) / (weight + moves(move.from));
    }
    multiply(move.from, factors);
  }

  double count(int cell) const { return counts_[cell]; }

 private:
  const SparseRows* reference_;
  double* counts_;
};

}  // namespace ergodic
