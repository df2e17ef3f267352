// Spectral gaps that keep their relative accuracy when they are tiny.
// `stationary` is the stationary distribution of an irreducible chain, q is its
// square root, and A = diag(q) P diag(q)^-1 - q q' has the chain's eigenvalues,
// with 0 for 1.
#pragma once

#include <functional>
#include <optional>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/solve/stationary.h"
#include "core/support/dense.h"
#include "core/support/extended_range.h"

namespace ergodic {

// The report's `spread` is the relative residual. An iteration that was cut
// short overstates the gap.
struct Gap {
  double value = 0;
  SolverReport report;
};

// The first vector of an iteration. It is fixed, and without a symmetry that
// could hide an eigenvector.
Vector start_vector(Eigen::Index n_states);

// The least chance of staying put.
double least_holding(const SparseRows& chain);

// irreducible_stationary(), except that a chain which is plainly doubly
// stochastic, such as a circulant, gets the uniform distribution unsolved.
Stationary stationary_for_gaps(const SparseRows& chain,
                               const SolverSettings& settings);

// The matrix A above, for a dense chain.
Matrix centred(const Matrix& chain, const ExtendedVector& stationary);

// The inverse of I - A, with 0 for its eigenvalue on q, divided by `unit`. It
// is applied through an elimination without subtraction.
struct CentredInverse {
  std::function<Vector(const Vector&)> apply;
  ExtendedRange unit;
};

// Nothing if the elimination would be costly.
std::optional<CentredInverse> centred_inverse(const SparseRows& chain,
                                              const ExtendedVector& stationary,
                                              const SolverSettings& settings);

// One minus the largest singular value of A. A chain that alternates between P
// and its reversal is reversible, and its eigenvalues are those singular values
// with both signs. The reciprocal of its gap is the largest eigenvalue of the
// inverse of its generator, which Lanczos finds through an elimination without
// subtraction.
Gap singular_gap(const SparseRows& chain, const ExtendedVector& stationary,
                 const SolverSettings& settings);

// The absolute gap of a reversible chain. With `dense`, a gap that is not small
// comes from the whole spectrum of A.
Gap reversible_gap(const SparseRows& chain, const ExtendedVector& stationary,
                   bool dense, const SolverSettings& settings);

}  // namespace ergodic
