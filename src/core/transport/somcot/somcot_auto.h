// SOMCOT with steps that need no tuning, on the chains fitted to the samples.
#pragma once

#include <cstdint>
#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/somcot/result.h"

namespace ergodic {

struct AutoSettings {
  std::int64_t max_rounds = 1000;
  // The duality gap at which to stop.
  double tolerance = 5e-4;
  // A bound under the distance that is known already.
  double lower = 0;
};

// Where the iteration stands. It is only a first guess for the next call, whose
// chains may differ, so no result depends on its being right.
struct AutoState {
  // The start of a run.
  explicit AutoState(const ChainPair& chains);

  // By pair: the duals of the flow constraint, times 1 - gamma, and those that
  // the last round began with.
  std::vector<double> values;
  std::vector<double> last_values;
  // For each pair in turn, the duals of the moves of its state with fewer.
  std::vector<double> duals;
  // The numbers of moves out of each state, when those were found.
  std::vector<int> x_sizes;
  std::vector<int> y_sizes;
  // For the next round, and in the last.
  double temperature;
  double last_temperature = 0;
  double rounds = 0;
};

// Finds the saddle point of saddle.h. The coupling mu is held as the share of
// time in each pair of states, times a plan for that pair's next moves. So a
// rare pair is solved as well as a common one, and cannot be buried and come
// back with a jolt, as it can under mirror descent on mu as a whole. A round
// has three parts.
//
// 1. Each plan takes an entropic step against the values, with the duals of its
//    marginal constraints maximised (soft_plan.h). Those duals bound the
//    distance from below.
// 2. The plan is rounded to an exact coupling (rounding.h), which replaces the
//    last one unless it costs more at these values.
// 3. The values become the expected discounted costs of the plans, which
//    maximises the flow's duals. By the argument of policy iteration none can
//    rise, and that of the start bounds the distance from above.
//
// The temperature follows the gap between the bounds down. The result is the
// cost of a true coupling of `chains`, and has `converged` if the bounds are
// within the tolerance. Throws std::invalid_argument if `state` is misshapen.
SomcotResult somcot_auto(const ChainPair& chains, AutoState& state,
                         const AutoSettings& settings = {},
                         const Execution& execution = {});

}  // namespace ergodic
