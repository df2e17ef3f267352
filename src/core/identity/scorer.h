// All the identity test's statistics of a model, as a score for resample().
#pragma once

#include <memory>
#include <vector>

#include "core/identity/statistics.h"
#include "core/identity/strata_statistics.h"

namespace ergodic {

// Those of Statistics and, unless the model is a plain chain, those of
// StrataStatistics. Copies share their tables, but not their scratch space.
class Scorer {
 public:
  Scorer(const Model& reference, const std::vector<Key>& keys)
      : rows_(std::make_shared<const Statistics>(reference)) {
    if (reference.is_plain()) return;
    strata_ = std::make_shared<const StrataStatistics>(reference, keys);
  }

  void operator()(const CellCounts& counts, Scores& scores) {
    rows_->score(counts, scores, row_scratch_);
    if (strata_) strata_->score(counts, scores, strata_scratch_);
  }

 private:
  std::shared_ptr<const Statistics> rows_;
  std::shared_ptr<const StrataStatistics> strata_;
  Statistics::Scratch row_scratch_;
  StrataStatistics::Scratch strata_scratch_;
};

}  // namespace ergodic
