// The chain run backwards, and whether that changes it.
#pragma once

#include "core/chain/sparse_rows.h"
#include "core/support/extended_range.h"

namespace ergodic {

// The chain with entries mass[j] P[j, i] / mass[i], for the stationary `mass`.
SparseRows time_reversal(const SparseRows& chain, const ExtendedVector& mass);

// Whether some distribution balances the flows between every two states to a
// relative `tolerance`. The only candidate follows from a spanning forest, so
// no system is solved (Kolmogorov's criterion).
bool is_reversible(const SparseRows& chain, double tolerance);

}  // namespace ergodic
