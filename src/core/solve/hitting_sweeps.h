// Solves (I - Q) X = B by iteration, for an ExitSystem whose elimination would
// create too many entries.
#pragma once

#include "core/solve/exit_system.h"
#include "core/solve/hitting.h"

namespace ergodic {

// Sums the series b + Q b + Q^2 b + ... for each column b of `rewards`, and
// brackets its tail. With N = (I - Q)^-1 and exits e, N e = 1. So if after k
// terms l Q^k e <= Q^k b <= u Q^k e, the tail N Q^k b lies between l Q^k 1 and
// u Q^k 1. The bracket closes as fast as the chain mixes inside the set,
// however rare the exit is. The report's `spread` is its largest relative
// width, which bounds the error up to rounding.
ExitRewards sweep_rewards(const ExitSystem& system, const Matrix& rewards,
                          Sweeps sweeps, const Execution& execution);

}  // namespace ergodic
