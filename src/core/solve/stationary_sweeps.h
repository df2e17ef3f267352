// The stationary distribution by Gauss-Seidel sweeps, where elimination would
// fill in.
#pragma once

#include "core/solve/stationary.h"

namespace ergodic {

// `rates` is an irreducible chain without its diagonal. A small residual proves
// nothing on a nearly decoupled chain, so the sweeps run from the uniform
// distribution and from a single state, and converge only when every entry has
// settled and agrees between the two. That is strong evidence of accuracy, but
// no bound.
Stationary sweep_stationary(const SparseRows& rates, Sweeps sweeps,
                            const Execution& execution);

}  // namespace ergodic
