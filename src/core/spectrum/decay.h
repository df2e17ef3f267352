// How fast a chain leaves its transient classes.
#pragma once

#include "core/chain/classes.h"
#include "core/spectrum/gap.h"

namespace ergodic {

// One minus the largest eigenvalue of the chain on its transient states, or one
// if it has none. In each class, inverse iteration on positive vectors brackets
// that value from both sides (Collatz and Wielandt), and most of the lower end
// is then taken off the exits, which speeds up the next round. The report's
// `spread` is the relative width of the last bracket.
Gap transient_gap(const SparseRows& chain, const Classes& classes,
                  const SolverSettings& settings);

}  // namespace ergodic
