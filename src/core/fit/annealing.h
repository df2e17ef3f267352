// A start for the fit of a mixture: the units sorted into classes.
//
// On long paths the EM algorithm is soon sure of each unit's class, and a move
// that no other member made then locks a unit out. So each unit is taken out in
// turn, and put back by the exact change in the likelihood of the classes' own
// counts. The choice is random, at a temperature that falls.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/random/stream.h"
#include "core/support/parallel.h"

namespace ergodic {

// `counts` has a row for each unit and a column for each move, and `origins`
// has the state that each move leaves. Returns the class of each unit.
std::vector<int> anneal_classes(const SparseRows& counts,
                                const std::vector<int>& origins, int n_classes,
                                int n_sweeps, Stream& stream,
                                const Worker& worker = {});

}  // namespace ergodic
