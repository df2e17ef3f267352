// Answers for a large dense chain that mixes in a few steps, by following it
// for those steps. That takes a dozen passes over the matrix and no copy. It is
// our own for speed: on 3,000 states it saves nine tenths of an elimination,
// whose time grows with the cube of the states.
//
// Nothing is subtracted, and the iteration bounds its own error, so entries
// have the small relative error that elimination would give. Each function
// gives up after a few passes if the chain mixes too slowly for that. The
// diagonal is not read, so holding does not slow it.
#pragma once

#include <optional>
#include <vector>

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// A square matrix stored column by column.
using DenseChain = Eigen::Map<const Eigen::MatrixXd>;

// Follows the chain from one heavy state r, until after k steps no mass changes
// by more than a relative e. Run backwards, the chain then comes to r within k
// steps from anywhere with about the chance pi_r, so no mass is wrong by much
// more than a relative e k / pi_r. A chain that nearly falls apart never
// settles, as the masses of its other parts keep growing.
std::optional<Vector> swept_stationary(const DenseChain& chain,
                                       const Execution& execution);

// The expected steps to `target`, once the bracket of hitting_sweeps.h has
// closed to rounding.
std::optional<Vector> swept_times(const DenseChain& chain,
                                  const std::vector<bool>& target,
                                  const Execution& execution);

// The chance that the first of the `exits` to be reached is in `target`, by the
// same bracket.
std::optional<Vector> swept_committor(const DenseChain& chain,
                                      const std::vector<bool>& target,
                                      const std::vector<bool>& exits,
                                      const Execution& execution);

}  // namespace ergodic
