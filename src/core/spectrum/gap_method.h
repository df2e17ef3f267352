// What the methods behind search_gap() share. Each seeks the eigenvalue of
// largest modulus of the matrix A of gap.h, in steps of growing cost.
#pragma once

#include <cmath>
#include <memory>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/arnoldi.h"
#include "core/support/dense.h"
#include "core/support/extended_range.h"

namespace ergodic {

// An irreducible, aperiodic chain, in the forms that the methods work on.
struct ScaledChain {
  ScaledChain(const SparseRows& chain, const ExtendedVector& stationary);

  // `x` without its part along the eigenvector of the eigenvalue 1.
  ComplexVector project(ComplexVector x) const;
  // start_vector(), projected.
  ComplexVector start() const;
  int n_states() const { return matrix.n_states(); }

  const SparseRows& unscaled;
  // q, then diag(q) P diag(q)^-1 and its transpose.
  Vector roots;
  SparseRows matrix;
  SparseRows transposed;
};

// What a method has found so far.
struct GapFinding {
  double gap = 1;
  // An estimate of the absolute error of `gap`.
  double error = HUGE_VAL;
  // `gap` belongs to a true eigenvalue, so the chain's gap is no larger.
  bool verified = false;
  // No eigenvalue has a larger modulus, so this is the chain's gap.
  bool settled = false;
};

class GapMethod {
 public:
  virtual ~GapMethod() = default;
  // The multiply-adds of the next step; infinite if the method has given up.
  virtual double next_work() const = 0;
  virtual GapFinding advance() = 0;
};

// The Arnoldi iteration on A, A^2, A^4 and so on. Powers pull moduli apart, so
// this settles a chain in which a few eigenvalues stand out from the rest.
std::unique_ptr<GapMethod> powers_method(const ScaledChain& chain,
                                         const SolverSettings& settings);

// The Arnoldi iteration on resolvents at points of the unit circle. Each finds
// the eigenvalues in a disc, and the discs must cover the whole ring outside
// the best one. This settles tiny gaps, if the chain can be factored.
std::unique_ptr<GapMethod> circle_method(const ScaledChain& chain,
                                         const SolverSettings& settings);

// The rate at which P^k shrinks a vector, over ever longer windows. It needs no
// eigenvector, so it settles chains with thousands of equal moduli.
std::unique_ptr<GapMethod> decay_method(const ScaledChain& chain,
                                        const SolverSettings& settings);

// The steps of each Arnoldi iteration.
constexpr int kArnoldiSteps = 30;
// Over those steps, an eigenvalue that exceeds the unconverged Ritz values by
// the reciprocal of this outgrows them 5,000 times, and so cannot stay hidden.
constexpr double kHidingRatio = 0.75;

// The multiply-adds of an iteration, if applying its operator takes `each`.
inline double arnoldi_work(double n_states, double each) {
  return kArnoldiSteps * (each + 2 * kArnoldiSteps * n_states) + 1e6;
}

// Is an eigenvalue with this `error` known well enough to verify? Rounding
// alone leaves about 1e-16.
inline bool has_converged(double gap, double error) {
  return error <= std::max(1e-10 * gap, 2e-16);
}

// Checks `pair`, from `right`, which stands for an eigenvalue of A with this
// `gap`. A small residual proves little when A is far from normal. So the left
// eigenvector is found too, through `transposed`, and the error is the residual
// times the condition number that the two give. `slope` is the change in the
// eigenvalue of A for a unit change in that of the operator.
GapFinding verify(const RitzPairs& right, const RitzPair& pair,
                  const ComplexOperator& transposed, double gap, double slope);

}  // namespace ergodic
