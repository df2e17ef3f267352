// The stationary distribution, and the long-run distribution from a given
// start.
#pragma once

#include <vector>

#include "core/chain/classes.h"
#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/extended_range.h"

namespace ergodic {

// A probability for each state, and how they were found.
struct Stationary {
  ExtendedVector mass;
  SolverReport report;
};

// Makes `report` hold for the `part` of a problem too.
void keep_worst(SolverReport& report, const SolverReport& part);

// The first state with the most `mass`, which is a distribution.
int heaviest_state(const ExtendedVector& mass);

// The stationary distribution of the closed class `states`, which is
// increasing, by position in it. Elimination gives every mass to a small
// relative error.
Stationary class_stationary(const SparseRows& chain,
                            const std::vector<int>& states,
                            const SolverSettings& settings);

// The same for all the states of an irreducible chain.
Stationary irreducible_stationary(const SparseRows& chain,
                                  const SolverSettings& settings);

// The long-run share of time in each state: the limit of the average of start'
// P^t. `start` is read only if several classes are closed.
Stationary long_run_distribution(const SparseRows& chain,
                                 const Classes& classes,
                                 const std::vector<double>& start,
                                 const SolverSettings& settings);

// The l1 norm of stationary' P - stationary'.
double stationary_residual(const SparseRows& chain,
                           const std::vector<double>& stationary);

}  // namespace ergodic
