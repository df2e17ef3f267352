// The stationary law, and the long-run law from a given start.
#pragma once

#include <vector>

#include "core/chain/classes.h"
#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/extended_range.h"

namespace ergodic {

struct StationaryLaw {
  ExtendedVector mass;
  SolverReport report;
};

// The stationary law of the closed class `states`, which is increasing, by
// position in it. Elimination gives every mass to a small relative error.
StationaryLaw class_law(const SparseRows& chain, const std::vector<int>& states,
                        const SolverSettings& settings);

// The same for all the states of an irreducible chain.
StationaryLaw irreducible_law(const SparseRows& chain,
                              const SolverSettings& settings);

// The limit of the average of start' P^t. `start` is read only if several
// classes are closed.
StationaryLaw long_run_law(const SparseRows& chain, const Classes& classes,
                           const std::vector<double>& start,
                           const SolverSettings& settings);

// The l1 norm of law' P - law'.
double stationary_residual(const SparseRows& chain,
                           const std::vector<double>& law);

}  // namespace ergodic
