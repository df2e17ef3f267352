// SOMCOT in one pass over the samples, a batch at a time.
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/occupancy.h"
#include "core/transport/somcot/result.h"

namespace ergodic {

// The moves that one chain has shown, in the order of their first appearance.
struct SeenMoves {
  std::vector<int> from;
  std::vector<int> to;
  std::vector<double> counts;
  // For each move in turn, a dual for each state of the other chain.
  std::vector<double> duals;
};

// Where a pass stands.
struct MinibatchState {
  // The start of a pass.
  explicit MinibatchState(const ChainPair& chains);

  SeenMoves x;
  SeenMoves y;
  // By pair: the duals of the flow constraint, times 1 - gamma; the share of
  // time under the current coupling; and the weighted average of that.
  std::vector<double> values;
  std::vector<double> shares;
  std::vector<double> coupling;
  // The sizes of the batches, and their weights, summed.
  double samples = 0;
  double weight_sum = 0;
  double rounds = 0;
};

// Stochastic descent and ascent on the Lagrangian of saddle.h, with no proof.
// As in somcot_auto.h, mu is a share of time in each pair times a plan for its
// next moves. After N samples, a round takes about sqrt(N) / 3 more, and:
//
// 1. gives each pair the plan that is best against the duals, less an entropy
//    whose weight decays as 1 / sqrt(N);
// 2. moves the duals of the marginal constraints by their gradient on this
//    batch alone, the batch's moves less the plan's, with a step that decays
//    likewise;
// 3. rounds each plan to a coupling of the frequencies so far, as the duals of
//    rare moves lag far behind;
// 4. moves the shares one step along the plans, and the values one step back.
//
// Those frequencies also centre the entropy and scale the steps. Where one
// chain has fewer new samples than the other, they fill up its batches. The
// result averages all the rounds so far, with each sample weighted by its
// number. Samples must come in random order.
//
// Only the numbers of states of `chains` are used, not their rows. Throws
// std::invalid_argument if `state` is misshapen.
SomcotResult somcot_minibatch(const ChainPair& chains,
                              const std::vector<Move>& x_moves,
                              const std::vector<Move>& y_moves,
                              MinibatchState& state,
                              const Execution& execution = {});

}  // namespace ergodic
