// The distribution of the identity test's statistics, by simulation.
#pragma once

#include "core/identity/strata_statistics.h"
#include "core/model/design.h"
#include "core/model/model.h"
#include "core/resampling/resample.h"

namespace ergodic {

// The scores of `counts`, by the cells of `reference`: those of Statistics and,
// unless the model is a plain chain, those of StrataStatistics for `keys`.
Scores score_counts(const Model& reference, const CellCounts& counts,
                    const std::vector<Key>& keys = {});

// Draws data from `truth` and scores them against `reference`, which has the
// same contexts. `observed` is as in resample(). A replicate that makes a move
// which the reference lacks has infinite parts.
Resampled calibrate(const Model& truth, const Model& reference,
                    const Design& design, const Scores& observed,
                    const Replicates& replicates, const Execution& execution,
                    const std::vector<Key>& keys = {});

}  // namespace ergodic
