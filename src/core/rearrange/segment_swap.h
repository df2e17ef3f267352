// Rearrangements that swap segments with the same ends and the same length.
#pragma once

#include <cstdint>

#include "core/rearrange/table_layout.h"

namespace ergodic {

// Replicates that keep the pooled counts of `runs`, and the ends and length of
// each run, and so its likelihood under every chain.
//
// A sweep lays random windows of the moves side by side. Wherever two of them
// meet in a state, part and meet again, a coin decides whether they swap the
// segment between. A swap leaves the meetings as they were, so a sweep is
// reversible. All replicates set out from one rearrangement of the data, which
// makes them exchangeable with it however few the sweeps (Besag and Clifford
// 1989, the parallel method). `runs` and `layout` must outlive the result.
TableDraw swap_draw(const Runs& runs, const TableLayout& layout,
                    std::uint64_t key, const Worker& worker);

}  // namespace ergodic
