// Kemeny's constant: the expected steps to a state drawn from the stationary
// distribution, which are the same from every start.
#pragma once

#include <optional>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"

namespace ergodic {

// For an irreducible chain. Nothing if no elimination fits `settings`, and
// infinite past the range of a double.
//
// A dense chain goes to dense_kemeny(). Otherwise, with N the expected visits
// before the likeliest state, the constant is trace(N) - pi' N 1. What is taken
// away is at most the constant over that state's mass, so the subtraction costs
// at most log10(n) digits.
std::optional<double> kemeny_constant(const SparseRows& chain,
                                      const SolverSettings& settings);

}  // namespace ergodic
