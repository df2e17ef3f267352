// The coarsest groups of states on which a chain is still a chain.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/parallel.h"

namespace ergodic {

// Groups of states, numbered from zero. None is empty.
struct Partition {
  std::vector<int> of_state;
  int count = 0;
};

// The chain whose states are the groups. A group's row is the mean, over its
// states, of their chances of moving into each group.
struct Quotient {
  SparseRows chain;
  // The largest total variation between a state's row and its group's.
  double defect = 0;
  // Whether the states of each group have the same chances, up to rounding.
  bool exact = true;
};

Quotient quotient_of(const SparseRows& chain, const Partition& groups,
                     const Execution& execution = {});

// The coarsest split of `first` in which the states of a group have the same
// chance of moving into each group: the chain's ordinary lumping. Groups are
// numbered in the order of their first states.
//
// Each group in turn splits the others by the chance of entering it, and the
// largest piece of a split need not take another turn (Valmari and
// Franceschinis 2010). So each of m moves is read O(log n) times. Chances count
// as the same within a relative 1e-12, or more on very long rows, and also
// within 1e-15 if that is under a millionth of them.
struct Lumping {
  Partition groups;
  Quotient quotient;
};
Lumping coarsest_lumping(const SparseRows& chain, const Partition& first,
                         const Execution& execution = {});

}  // namespace ergodic
