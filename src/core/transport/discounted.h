// The linear systems (I - gamma M) x = b, where M is a chain and gamma < 1 a
// discount. They give expected discounted costs, and discounted occupancies.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/parallel.h"
#include "core/transport/bicgstab.h"
#include "core/transport/split_system.h"

namespace ergodic {

struct Occupancy {
  // The discounted share of time in each state.
  std::vector<double> shares;
  // If the solver stopped short of its target, a bound on the sum of the errors
  // of the shares. Otherwise zero.
  double error = 0;
};

// BiCGSTAB with symmetric Gauss-Seidel as its preconditioner. It keeps its
// storage from one system to the next.
class DiscountedSolver {
 public:
  // Solves (I - gamma M) x = b from the guess in `x`, until no residual exceeds
  // `target` or the iteration stalls.
  void solve(const SplitSystem& system, const std::vector<double>& b,
             double target, const Execution& execution, std::vector<double>& x);

  // state_occupancy(), below, for the chain behind `system`. `system` is left
  // transposed.
  Occupancy occupancy(SplitSystem& system, int start, double gamma,
                      const Execution& execution);

 private:
  // Gives whether it met the target. r_ is left as the residual.
  bool iterate(const SplitSystem& system, double target,
               const Execution& execution);
  void find_correction(const SplitSystem& system, double target,
                       const Execution& execution);

  // The right side and the solution of (I - L - U) x = b.
  Vector b_, x_;
  Vector next_, r_, work_;
  Bicgstab krylov_;
};

// I - gamma `chain`.
SplitSystem discounted_system(const SparseRows& chain, double gamma);

// The discounted occupancy of each state: (1 - gamma) times the sum over t of
// gamma^t P(X_t = state). It is exactly zero where `start` cannot lead.
Occupancy state_occupancy(const SparseRows& chain, int start, double gamma,
                          const Execution& execution = {});

}  // namespace ergodic
