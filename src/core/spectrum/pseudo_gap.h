// The pseudo-spectral gap of Paulin (2015): the largest g(k) / k, where
// g(k) = 1 - s(k)^2 and s(k) is the largest singular value of A^k (see gap.h).
#pragma once

#include "core/solve/solver.h"
#include "core/support/dense.h"
#include "core/support/extended_range.h"

namespace ergodic {

struct PseudoGap {
  // The best value found, at `k`. No k gives more than `upper`.
  double value = 0;
  double k = 1;
  double upper = 0;
  int evaluations = 0;
  // False if an iteration for some g(k) stopped early, which overstates it.
  bool converged = true;
};

struct PseudoGapSearch {
  double tolerance = 1e-3;
  int max_evaluations = 1000;
};

// Branch and bound, for an irreducible, aperiodic chain. Powers of two are
// tried until 1 / k rules out the rest. Between two tried values a < b, g(k) is
// at most g(b). Also s(i + j) <= s(i) s(j), so that a tried B >= b gives
// s(B) <= s(k)^floor(B / k), and -log s(k)^2 <= k (-log s(B)^2) / (B - b + 2).
// It also gives s(b) <= s(k) s(1)^(b - k), which is tight for very lazy chains.
// The interval with the largest bound is halved until none can win.
PseudoGap pseudo_spectral_gap(Matrix chain, const ExtendedVector& stationary,
                              PseudoGapSearch search,
                              const SolverSettings& settings);

}  // namespace ergodic
