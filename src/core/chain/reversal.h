// The chain run backwards, and whether that changes it.
#pragma once

#include "core/chain/sparse_rows.h"
#include "core/support/extended_range.h"

namespace ergodic {

// The chain with entries law[j] P[j, i] / law[i], for the stationary `law`.
SparseRows time_reversal(const SparseRows& chain, const ExtendedVector& law);

// Whether some positive law balances the flows between every two states to a
// relative `tolerance`. The only candidate follows from a spanning forest, so
// no system is solved (Kolmogorov's criterion).
bool is_reversible(const SparseRows& chain, double tolerance);

}  // namespace ergodic
