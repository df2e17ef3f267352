// Compares two samples of a model with many contexts, by permuting the moves
// out of each context between them.
#pragma once

#include <vector>

#include "core/identity/strata_statistics.h"
#include "core/model/design.h"
#include "core/resampling/resample.h"

namespace ergodic {

// `both` holds the counts of the two samples together, and `first` those of
// one, by the cells of `pooled`, the model that fits `both`. Each replicate
// deals out anew the moves of `first`, and has the identity test's scores
// against `pooled`. Exact if each unit moved once.
Resampled permute_contexts(const Model& pooled, const std::vector<Key>& keys,
                           const CellCounts& both, const CellCounts& first,
                           const Scores& observed, const Replicates& replicates,
                           const Execution& execution);

}  // namespace ergodic
