// Answers straight from a dense matrix, without a search of its graph.
//
// An elimination that meets no zero pivot proves that every state leads to an
// exit, which is all that the search would have shown. Each function gives
// nothing if that proof fails, if a number that matters leaves the range of a
// double, or if the matrix is small or looks sparse. The general route then
// applies. Where dense_sweeps.h has a quicker way, that is tried first.
#pragma once

#include <optional>
#include <vector>

#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

// A square matrix stored column by column.
using DenseChain = Eigen::Map<const Eigen::MatrixXd>;

// The stationary distribution, if every state leads to the last one.
std::optional<Vector> shortcut_stationary(const DenseChain& chain,
                                          const SolverSettings& settings);

// The expected steps from each state to `target`, if every state leads there.
std::optional<Vector> shortcut_times(const DenseChain& chain,
                                     const std::vector<bool>& target,
                                     const SolverSettings& settings);

// The chance of entering `target` at each of its states (columns), from each of
// the others (rows).
std::optional<Matrix> shortcut_entry(const DenseChain& chain,
                                     const std::vector<bool>& target,
                                     const SolverSettings& settings);

// The chance of reaching `target` before `avoid` from each state, if every
// state leads to one of them.
std::optional<Vector> shortcut_committor(const DenseChain& chain,
                                         const std::vector<bool>& target,
                                         const std::vector<bool>& avoid,
                                         const SolverSettings& settings);

// The expected steps between all pairs, if the chain is irreducible.
std::optional<Matrix> shortcut_pairs(const DenseChain& chain,
                                     const SolverSettings& settings);

// Kemeny's constant, if the chain is irreducible.
std::optional<double> shortcut_kemeny(const DenseChain& chain,
                                      const SolverSettings& settings);

}  // namespace ergodic
