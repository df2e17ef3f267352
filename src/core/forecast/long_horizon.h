// Rewards of a dense chain over a horizon, by doubling it. The cost grows with
// the logarithm of the horizon.
#pragma once

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// The sum of exp(-decay t) P^t reward for t from 0 to count - 1, where `count`
// is a whole number.
Vector repeated_reward(Matrix chain, Vector reward, double decay, double count,
                       const Execution& execution = {});

// The integral of exp(-decay t) exp(Q t) reward from 0 to `time`. With a reward
// that is not negative, only positive terms are added.
Vector integrated_reward(const Matrix& generator, const Vector& reward,
                         double decay, double time,
                         const Execution& execution = {});

}  // namespace ergodic
