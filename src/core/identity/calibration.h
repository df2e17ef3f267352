// The law of the statistics under a design, by simulation.
#pragma once

#include <cstdint>
#include <vector>

#include "core/identity/statistics.h"
#include "core/model/design.h"
#include "core/support/parallel.h"

namespace ergodic {

// Replicate r uses stream r of the key, whichever thread or machine draws it.
struct Replicates {
  std::uint64_t key = 0;
  std::uint64_t first = 0;
  std::size_t count = 0;
};

struct Calibration {
  // One for each replicate. All infinite after a move that the reference lacks.
  std::vector<Parts> parts;
  // For each state, the replicates in which some state that was observed to
  // score no higher reached this state's observed score: the counts behind
  // Westfall and Young's step-down p-values.
  std::vector<std::int64_t> reached;
};

// Draws data from `truth` and scores them against `reference`, on the same
// states. `observed` holds the data's scores by state, or is empty. Only scores
// are kept, never counts.
Calibration calibrate(const SparseRows& truth, const SparseRows& reference,
                      const Design& design, const std::vector<double>& observed,
                      const Replicates& replicates, const Execution& execution);

}  // namespace ergodic
