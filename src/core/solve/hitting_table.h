// Expected hitting times between all pairs of states of any chain.
#pragma once

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

struct HittingTable {
  // From row to column. Infinite where the column's state may be missed, or
  // past the range of a double.
  Matrix times;
  bool overflowed = false;
  // That of the least accurate solver that was needed.
  SolverReport report;
};

// The graph settles which times are finite, and pair_times() finds them. A
// column that leaves the range of a double is solved again on its own.
HittingTable hitting_table(const SparseRows& chain,
                           const SolverSettings& settings);

}  // namespace ergodic
