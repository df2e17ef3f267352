// A smaller chain with the same spectral gap, by merging states.
//
// Two states with equal rows can be merged, which only removes an eigenvalue 0.
// That may make other rows equal, and so on. A chain of pairs of states shrinks
// to the chain itself, and a winning streak to one state. What goes is a large
// Jordan block, whose eigenvalues no floating-point method could find.
#pragma once

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"

namespace ergodic {

struct LumpedChain {
  SparseRows chain;
  // One minus the largest modulus of an eigenvalue that was removed. The gap of
  // the original chain is the lesser of this and the gap of `chain`.
  double removed_gap = 1;
};

// Merges states of an irreducible chain until no two rows are equal, in the
// chain or in its time reversal, which has the same eigenvalues and may be what
// is returned. Rows that agree to a relative 1e-13 count as equal. If every
// state stays put with chance h or more, rows are compared without that part,
// and the eigenvalue removed is h.
LumpedChain lump_equal_rows(SparseRows chain, const SolverSettings& settings);

}  // namespace ergodic
