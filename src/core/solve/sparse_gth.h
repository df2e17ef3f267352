// The Grassmann-Taksar-Heyman elimination of gth.h, one sparse row at a time.
// A "turn" is a position in the order of elimination, as in fill_pattern.h.
#pragma once

#include <vector>

#include "core/solve/exit_system.h"
#include "core/solve/fill_pattern.h"
#include "core/support/extended_range.h"
#include "core/support/parallel.h"

namespace ergodic {

// `Real` is double or ExtendedRange. `pattern` is the fill of `system`, and the
// cost is its `work`. With doubles, factoring stops once a number leaves their
// range.
template <typename Real>
class SparseGth {
 public:
  SparseGth(const ExitSystem& system, const FillPattern& pattern,
            const Execution& execution);

  // If false, nothing can be solved.
  bool in_range() const { return in_range_; }

  // x with (I - Q) x = b, and with x' (I - Q) = b'.
  ExtendedVector solve(ExtendedVector b) const;
  ExtendedVector solve_left(ExtendedVector b) const;

  // The trace of (I - Q)^-1, at about twice the cost of factoring. It needs the
  // inverse only on the pattern (Takahashi's recurrence), held in doubles.
  double inverse_trace(const Execution& execution) const;

  // Bytes for each entry of the pattern.
  static constexpr double kEntryBytes = sizeof(int) + 2 * sizeof(Real);

 private:
  void list_later_turns(const FillPattern& pattern);
  void pass_on(int turn, Real rate, Real* row) const;
  void pass_on_four(int turn, Real* rates, Real* row) const;
  ExtendedVector by_turn(const ExtendedVector& by_state) const;
  ExtendedVector by_state(const ExtendedVector& by_turn) const;

  std::vector<int> state_at_;
  std::vector<std::size_t> offsets_;
  // For each turn, the later turns that it touches, the rates from them into
  // it, and the distribution of its next move among them.
  std::vector<int> later_;
  std::vector<Real> rates_in_;
  std::vector<Real> chances_out_;
  std::vector<Real> pivots_;
  bool in_range_ = false;
};

}  // namespace ergodic
