// The family H of Wolfer and Kontorovich, "Minimax testing of identity to a
// reference ergodic Markov chain", section 6.4: a clique of sticky hubs, any
// one of which may have been altered.
#pragma once

#include <vector>

#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

// The first d / 3 states are hubs, each with two leaves. A hub moves to another
// with chance `eta`, and paths start at a uniform hub. `d` is a multiple of 6
// from 12, and `eps` is a total variation, so half of the paper's.
struct SlowMixingFamily {
  int d = 12;
  double eta = 0;
  double eps = 0;

  int n_hubs() const { return d / 3; }

  // Hub i favours its first leaf by signs[i]. All zero gives the reference.
  Matrix chain(const std::vector<int>& signs) const;

  // For each length, the chance that a path of the reference has seen fewer
  // than half the hubs.
  std::vector<double> half_cover_survival(const std::vector<double>& lengths,
                                          const SolverSettings& settings) const;

  // For each length, the chance of meeting none of `n_altered` hubs. Such paths
  // are equally likely under both chains, so every test's two errors add up to
  // at least this.
  std::vector<double> risk_bound(int n_altered,
                                 const std::vector<double>& lengths,
                                 const SolverSettings& settings) const;
};

}  // namespace ergodic
