#include "core/two_sample/context_permutation.h"

#include "core/identity/scorer.h"
#include "core/rearrange/without_replacement.h"

namespace ergodic {

Resampled permute_contexts(const Model& pooled, const std::vector<Key>& keys,
                           const CellCounts& both, const CellCounts& first,
                           const Scores& observed, const Replicates& replicates,
                           const Execution& execution) {
  const SparseRows& rows = pooled.rows();
  const auto draw = [&](Stream& stream, CellCounts& counts, const Worker&) {
    counts.assign(both.size(), 0);
    for (int row = 0; row < rows.n_rows(); ++row) {
      std::int64_t others = 0;
      std::int64_t wanted = 0;
      for (int cell = rows.begin(row); cell < rows.end(row); ++cell) {
        others += both[cell];
        wanted += first[cell];
      }
      for (int cell = rows.begin(row); wanted > 0; ++cell) {
        others -= both[cell];
        counts[cell] = draw_hypergeometric(stream, both[cell], others, wanted);
        wanted -= counts[cell];
      }
    }
  };
  return resample<CellCounts>(draw, Scorer(pooled, keys), observed, replicates,
                              execution);
}

}  // namespace ergodic
