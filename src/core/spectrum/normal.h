// Normal chains: those that commute with their time reversal, as every
// circulant and every random walk on a torus does. The moduli of their
// eigenvalues are their singular values, so singular_gap() is their absolute
// gap, however crowded the spectrum is.
#pragma once

#include "core/chain/sparse_rows.h"
#include "core/support/extended_range.h"
#include "core/support/parallel.h"

namespace ergodic {

// Is this irreducible chain normal, to a relative 1e-11 in every entry of the
// two products? False too if they take more than `max_work` multiplications.
bool is_normal(const SparseRows& chain, const ExtendedVector& stationary,
               double max_work, const Execution& execution = {});

}  // namespace ergodic
