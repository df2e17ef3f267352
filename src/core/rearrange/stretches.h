// Rearrangements that swap stretches with the same ends and the same length.
#pragma once

#include <cstdint>

#include "core/rearrange/table_pool.h"
#include "core/rearrange/tape.h"

namespace ergodic {

// Replicates that keep the pooled counts of `tape`, and the ends and length of
// each run, and so its likelihood under every chain.
//
// A sweep lays random windows of the tape side by side. Wherever two of them
// meet in a state, part and meet again, a coin decides whether they swap the
// stretch between. A swap leaves the meetings as they were, so a sweep is
// reversible. All replicates set out from one rearrangement of the data, which
// makes them exchangeable with it however few the sweeps (Besag and Clifford
// 1989, the parallel method). `tape` and `tally` must outlive the result.
TableDraw stretch_draw(const Tape& tape, const Tally& tally, std::uint64_t key,
                       const Worker& worker);

}  // namespace ergodic
