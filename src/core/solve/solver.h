// What the solvers of linear problems may spend, and how they report.
#pragma once

#include "core/support/parallel.h"

namespace ergodic {

// A solver that would pass `max_bytes` or `max_elimination_work` iterates
// instead, and an iteration stops short at `max_iteration_work`.
struct SolverSettings {
  double max_bytes = 4e9;
  // In multiply-adds on sparse rows, of which a second holds about 2e9.
  double max_elimination_work = 5e10;
  double max_iteration_work = 1e10;
  Execution execution;
};

// How many sweeps, or passes over the matrix, an iteration may take.
struct Sweeps {
  int most = 0;
  // A trial is a short first attempt, before a costly elimination. It gives up
  // if it has gained no digit after a fifth of its sweeps.
  bool trial = false;

  // Should it stop after `done` sweeps, with a relative error of `spread`?
  bool are_spent(int done, double spread) const {
    return done >= most || (trial && done >= most / 5 && spread > 0.1);
  }
};

enum class SolverMethod { kDenseElimination, kSparseElimination, kIteration };

// How a result was found. An elimination always counts as converged.
struct SolverReport {
  SolverMethod method = SolverMethod::kDenseElimination;
  bool converged = true;
  int iterations = 0;
  // An iteration's last measure of the largest relative error of an entry.
  double spread = 0;
};

}  // namespace ergodic
