// Dense elimination without subtraction, after Grassmann, Taksar and Heyman
// (1985), "Regenerative analysis and steady state distributions for Markov
// chains".
#pragma once

#include "core/support/dense.h"
#include "core/support/extended_range.h"
#include "core/support/parallel.h"
#include "core/support/product.h"

namespace ergodic {

// Factors M = diag(exits + row sums of R) - R, where R is `rates` without its
// diagonal, which is ignored. For a substochastic Q with exits 1 - Q 1, M is
// I - Q. Rates and exits are not negative, need not sum to one, and every state
// must have a route to a positive exit.
//
// Each pivot is the sum of what remains in its row, so nothing cancels: with a
// right side that is not negative, every entry of a solution has a small
// relative error however ill-conditioned M is (O'Cinneide 1993). Factoring
// takes n^3 / 3 multiply-adds, nearly all in add_product(), on one thread.
class Gth {
 public:
  Gth(Matrix rates, Vector exits, const Execution& execution = {});

  // False if a pivot was zero or a number left the range of a double. Entries
  // of solutions may then have lost their relative accuracy.
  bool in_range() const { return in_range_; }

  // x with M x = b.
  Vector solve(Vector b) const;
  ExtendedVector solve(ExtendedVector b) const;
  // X with M X = B.
  Matrix solve_columns(Matrix b, const Execution& execution = {}) const;
  // x with x' M = b'.
  Vector solve_left(Vector b) const;
  ExtendedVector solve_left(ExtendedVector b) const;

 private:
  using Index = Eigen::Index;

  void factor_rows(Index first, Index last, const Execution& execution);
  void factor_few_rows(Index first, Index last);
  void carry_rates(Index top, Index height, Index first, Index last);
  void sweep_down(Index first, Index last, MatrixSpan& b) const;
  void sweep_up(Index first, Index last, MatrixSpan& b) const;

  // Below the diagonal, the rate from i into k at the time when k is removed.
  // On it, the pivots. Above it, the distribution of the next state that
  // remains.
  Matrix factors_;
  Vector exits_;
  bool in_range_ = true;
};

}  // namespace ergodic
