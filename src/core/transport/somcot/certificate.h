// A lower and an upper bound on the distance, from SOMCOT's own iterates.
#pragma once

#include "core/support/parallel.h"
#include "core/transport/somcot/saddle.h"

namespace ergodic::somcot {

struct Bounds {
  double lower = 0;
  double upper = 1;
};

// Bounds on the distance between `chains`, whose moves `saddle` must hold. They
// are valid whatever the iterates, and close when those are near the optimum.
//
// The expected discounted costs W solve W = TW, where (TW)(x, y) is the cost
// plus the least mean of gamma W over couplings of the two rows. For any W, the
// distance is (1 - gamma) (TW)(start) plus gamma times a number between the
// least and the greatest entry of TW - W (MacQueen 1966). Any coupling of the
// rows bounds TW from above: we take mu's, rounded as in Altschuler, Weed and
// Rigollet (2017). Any feasible potentials bound it from below: we take
// alpha_x, made feasible by two c-transforms. A sweep replaces W by those
// bounds on TW, starting from V, and costs about one round. There are at most
// `n_sweeps`, and fewer once more would close little of the gap.
//
// The sums of mu and of the duals are used as scratch, and are overwritten.
Bounds certify(Saddle& saddle, const ChainPair& chains, int n_sweeps,
               const Execution& execution);

}  // namespace ergodic::somcot
