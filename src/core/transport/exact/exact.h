// The bisimulation distance of two known chains, with a certificate.
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/exact/gradient.h"

namespace ergodic {

struct ExactSettings {
  // The width of the bounds at which to stop.
  double tolerance = 1e-10;
  int max_sweeps = 200;
  bool with_coupling = true;
  // Needs the coupling.
  GradientSides gradient;
  // Distances by pair to begin from, in [0, 1]. Null means the cost.
  const std::vector<double>* guess = nullptr;
};

struct ExactDistance {
  // The distance from every pair of starts. Each true value is at most
  // `below` under its entry and at most `above` over it.
  std::vector<double> by_start;
  double below = 0;
  double above = 0;
  // The discounted occupancy of each pair under an optimal coupling.
  std::vector<double> coupling;
  // As Occupancy::error.
  double coupling_error = 0;
  // Of the distance from the starts.
  Gradient gradient;
  int sweeps = 0;
  bool converged = false;
};

// The distances W are the fixed point of the gamma-contraction
//   (TW)(x, y) = (1 - gamma) c(x, y) + gamma OT(P(x, .), Q(y, .); W),
// found by policy iteration. A sweep solves each pair's transport problem from
// its last basis, and the plans are then evaluated by one linear system. For
// any W, with r = TW - W, the fixed point lies between TW + gamma min(r) /
// (1 - gamma) and TW + gamma max(r) / (1 - gamma) (MacQueen 1966), so the
// bounds hold however the iteration ended, or however roughly the plans were
// evaluated. Memory is linear in m cells(P) + n cells(Q). The result does not
// depend on the threads.
ExactDistance solve_exact(const ChainPair& chains,
                          const ExactSettings& settings = {},
                          const Execution& execution = {});

}  // namespace ergodic
