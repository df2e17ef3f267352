// Mean first passage times between all pairs of states.
#pragma once

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// Entry (i, j) is the expected number of steps from i to j in an irreducible
// chain, and zero if i = j. For the targets in one half of the states, the
// other half is eliminated, its time carried along, and the rest solved
// likewise. Nothing is subtracted, and all pairs together cost O(n^3). A column
// whose times pass the range of a double has entries that are not finite.
Matrix passage_times(const Matrix& chain, const Execution& execution = {});

// For each state, the longest expected time to reach it or to return to it.
Vector worst_hitting_times(const Matrix& chain,
                           const Execution& execution = {});

}  // namespace ergodic
