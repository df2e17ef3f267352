// Chains in continuous time. A generator Q has the rates of jumps off its
// diagonal, and rows that sum to zero.
#pragma once

#include <optional>

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// exp(Q t), the chain over a time t >= 0. Uniformisation over a short time,
// then squaring, adds only positive terms. So small chances keep their digits,
// and Q need not be diagonalisable. Costs about 20 + log2(rate * t) products.
Matrix transition_matrix(const Matrix& generator, double time,
                         const Execution& execution = {});

// The principal power of `chain`, which need not be stochastic. There is none
// if an eigenvalue is zero or negative.
std::optional<Matrix> principal_power(const Matrix& chain, double power,
                                      const Execution& execution = {});

// A generator whose exp(Q) is near `chain` in the sum of squares. It is the
// matrix logarithm where that is a generator. Otherwise projected gradient
// descent starts from the nearest generator to the logarithm (Kreinin and
// Sidelnikova 2001), and finds a local minimum. Absorbing states stay so.
Matrix nearest_generator(const Matrix& chain, const Execution& execution = {});

}  // namespace ergodic
