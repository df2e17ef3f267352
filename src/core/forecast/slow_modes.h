// The eigenvalues nearest to 1 of a large class of states.
#pragma once

#include <functional>

#include "core/solve/exit_system.h"
#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

// Iterates a subspace of dimension `width` under (I - Q)^-1, where Q is the
// irreducible block of `system`. If it has no exits, the eigenvalue 1 is left
// out. Vectors are scaled by the square roots of the block's stationary masses,
// which keeps eigenvalues well conditioned. A subspace, unlike one Krylov
// sequence, finds every copy of a repeated eigenvalue.
//
// After each round, `settled` gets the operator on the subspace, whose largest
// eigenvalues tend to 1 / (1 - lambda), and says whether to stop. Returns false
// if the block is too large to eliminate.
bool follow_slow_modes(const ExitSystem& system, int width,
                       const std::function<bool(const Matrix&)>& settled,
                       const SolverSettings& settings);

}  // namespace ergodic
