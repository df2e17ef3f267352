// The test of reversibility: the net flows of the loops, against those of the
// same loops in random directions.
#pragma once

#include <vector>

#include "core/resampling/resample.h"
#include "core/reversibility/loops.h"

namespace ergodic {

// By pair: the moves from low to high, less those back.
std::vector<double> net_flows(const Loops& loops);

// By pair: the variance of its net flow when the directions are random.
std::vector<double> flow_variances(const Loops& loops);

// The one part is the sum over pairs of flow^2 / moves. The one family has
// flow^2 / variance for each pair.
Scores score_loops(const Loops& loops);

// A replicate takes one binomial draw for each kind of loop.
Resampled resample_loops(const Loops& loops, const Scores& observed,
                         const Replicates& replicates,
                         const Execution& execution);

}  // namespace ergodic
