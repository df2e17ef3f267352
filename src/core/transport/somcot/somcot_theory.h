// SOMCOT as published: Algorithm 1 of Calo and others (2025).
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/occupancy.h"
#include "core/transport/somcot/result.h"
#include "core/transport/somcot/saddle.h"

namespace ergodic {

// A chain on which every move is allowed.
SparseRows full_support(int n_states);

// Step sizes for mu and the conditionals (eta), and for the duals (beta).
struct TheorySteps {
  double eta;
  double eta_x;
  double eta_y;
  double beta_x;
  double beta_y;
  double beta_flow;
};

// The steps that minimise each regret bound over `rounds` rounds, for chains of
// n and m states. The help page of somcot() derives them.
TheorySteps theory_steps(int n, int m, double gamma, double rounds);

// With chance 1 - delta or more, those steps leave an error of at most this,
// for costs in [0, 1]: the paper's Theorem 1 with explicit constants, as the
// same page derives it.
double theory_error_bound(int n, int m, double gamma, double rounds,
                          double delta);

// One round. Every gradient is taken at `current`, the distributions of `point`
// before the round, whose marginals are overwritten. Both chains have full
// support.
void theory_round(const ChainPair& chains, const TheorySteps& steps,
                  Move x_move, Move y_move, Distributions& current,
                  SaddlePoint& point);

// Where a run stands.
struct TheoryState {
  // The start of a run that is planned to take `planned` rounds.
  TheoryState(const ChainPair& chains, double planned);

  // The number of rounds that theory_error_bound() takes for this run. It is
  // their true number at the horizon, and grows more slowly after it.
  double effective_rounds() const;

  SaddlePoint point;
  // Up to this round the steps are those for so many rounds. A later round
  // takes the steps for its own number, and its weight falls with them.
  double horizon;
  double rounds = 0;
  double weight_sum = 0;
  double square_sum = 0;
  // The weighted sums over rounds, by pair.
  std::vector<double> coupling;
  std::vector<double> y_given_x;
  std::vector<double> x_given_y;
};

// A further round for each pair of samples, in order. The result averages all
// the rounds so far. Throws std::invalid_argument if `state` is misshapen.
SomcotResult somcot_theory(const ChainPair& chains,
                           const std::vector<Move>& x_moves,
                           const std::vector<Move>& y_moves, TheoryState& state,
                           MarginalMethod method = MarginalMethod::kByDensity,
                           const Execution& execution = {});

}  // namespace ergodic
