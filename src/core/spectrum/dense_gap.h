// The absolute gap of a chain that fits in a dense matrix, from its outermost
// eigenvalues alone.
//
// The Arnoldi iteration runs on the matrix A of gap.h. Where the outermost
// eigenvalues are crowded, A is squared to pull them apart. A gap under 0.001
// would lose its digits in one minus a modulus. It comes from the inverse of
// I - A if its eigenvalue is the nearest to 1, and else from a power of the
// chain whose gap is larger.
#pragma once

#include <optional>

#include "core/solve/solver.h"
#include "core/support/dense.h"
#include "core/support/extended_range.h"

namespace ergodic {

// `chain` is irreducible and aperiodic. A gap is given only if it passes the
// test of arnoldi.h: a chance under 1e-6 of having missed an eigenvalue
// that lowers it by a millionth, and no such change from rounding. A second
// iteration, on the transpose or the inverse, must also find it. A reversible
// chain is never squared, as reversible_gap() is then the quicker.
std::optional<double> dense_gap(Matrix chain, const ExtendedVector& stationary,
                                const SolverSettings& settings);

}  // namespace ergodic
