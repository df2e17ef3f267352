// The row stage of Wolfer and Kontorovich's Algorithm 1.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/minimax/row_tester.h"

namespace ergodic {

// One tester for each row of `reference`, for total variation `eps`. The rows
// share half of `delta` for their false rejections; the gate has the rest.
std::vector<RowTester> plan_rows(const SparseRows& reference, RowMethod method,
                                 double eps, double delta);

// Gives the first quotas[i] successors of each state i along `path` to its
// tester. The proof covers a fixed number of first successors, and no more. A
// state that falls short of its quota is not tested. `path` holds states from
// 0.
std::vector<RowVerdict> test_rows(const SparseRows& reference,
                                  const std::vector<RowTester>& testers,
                                  const std::vector<int>& path,
                                  const std::vector<std::int64_t>& quotas);

}  // namespace ergodic
