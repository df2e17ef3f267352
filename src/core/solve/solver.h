// What the solvers of linear problems may spend, and how they report.
#pragma once

#include "core/support/parallel.h"

namespace ergodic {

struct SolverSettings {
  double max_bytes = 4e9;
  // In multiply-adds on sparse rows, of which a second holds about 2e9.
  double max_elimination_work = 5e10;
  double max_iteration_work = 1e10;
  Execution execution;
};

// How long an iteration may run.
struct Sweeps {
  int most = 0;
  // A trial gives up if it has gained no digit after a fifth of its sweeps.
  bool trial = false;

  bool are_spent(int done, double spread) const {
    return done >= most || (trial && done >= most / 5 && spread > 0.1);
  }
};

enum class SolverMethod { kDenseElimination, kSparseElimination, kIteration };

struct SolverReport {
  SolverMethod method = SolverMethod::kDenseElimination;
  bool converged = true;
  int iterations = 0;
  // An iteration's last measure of the largest relative error of an entry.
  double spread = 0;
};

}  // namespace ergodic
