// The Perron root, or spectral radius, of a non-negative matrix whose rows sum
// to at most one. What is found is one minus the root, which keeps its relative
// accuracy even at 1e-20, because nothing is subtracted from the diagonal.
//
// The root is the largest over the matrix's communicating classes. For a class
// M and any positive v, the extremes of (I - M) v / v bracket one minus its
// root (Collatz and Wielandt). Shifted inverse iteration improves v until the
// bracket closes.
#pragma once

#include "core/chain/classes.h"
#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"

namespace ergodic {

// Bounds on one minus a Perron root, which hold up to rounding however the
// iteration ended. The report's `spread` is their relative distance.
struct PerronGap {
  double lower = 1;
  double upper = 1;
  SolverReport report;
};

// For `chain` confined to its transient states: the share of its mass that they
// lose at each step, in the long run. It is one if no state is transient.
PerronGap transient_gap(const SparseRows& chain, const Classes& classes,
                        const SolverSettings& settings);

// For the matrix with entries sqrt(p(i, j) q(i, j)), where `p` and `q` are
// chains on the same states. This is the distance of Kazakos (1978), "The
// Bhattacharyya distance and detection between Markov chains".
PerronGap kazakos_distance(const SparseRows& p, const SparseRows& q,
                           const SolverSettings& settings);

}  // namespace ergodic
