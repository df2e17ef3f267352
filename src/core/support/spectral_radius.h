// The spectral radius of a dense matrix.
#pragma once

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// The logarithm of the radius, which is the limit of log |A^k| / k (Gelfand).
// It takes at most 50 products, and fewer if one real eigenvalue dominates.
// Unlike the QR algorithm it runs at the speed of product(), and can be
// stopped.
double log_radius(Matrix a, const Execution& execution = {});

// An upper bound on that logarithm, however ill-conditioned the eigenvalues
// are, for a matrix of norm at most one: the least log |A^k| / k over powers of
// two, in the spectral norm, with an allowance for rounding.
double log_radius_bound(Matrix a, const Execution& execution = {});

}  // namespace ergodic
