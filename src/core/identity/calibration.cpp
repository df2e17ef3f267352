#include "core/identity/calibration.h"

#include <algorithm>
#include <limits>

#include "core/identity/scorer.h"
#include "core/model/model_sampler.h"

namespace ergodic {
namespace {

// For each cell of `truth`, its cell in `reference`, or -1. Empty if the two
// have the same cells.
std::vector<int> match_cells(const SparseRows& truth,
                             const SparseRows& reference) {
  std::vector<int> cells;
  if (truth.offsets == reference.offsets &&
      truth.columns == reference.columns) {
    return cells;
  }
  for (int row = 0; row < truth.n_rows(); ++row) {
    for (int cell = truth.begin(row); cell < truth.end(row); ++cell) {
      cells.push_back(reference.find(row, truth.columns[cell]));
    }
  }
  return cells;
}

// Writes `drawn` into `counts` at `cells`. False if a move has no place there.
bool restate(const CellCounts& drawn, const std::vector<int>& cells,
             CellCounts& counts) {
  std::fill(counts.begin(), counts.end(), 0);
  bool possible = true;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] >= 0) counts[cells[i]] = drawn[i];
    possible = possible && (cells[i] >= 0 || drawn[i] == 0);
  }
  return possible;
}

}  // namespace

Scores score_counts(const Model& reference, const CellCounts& counts,
                    const std::vector<Key>& keys) {
  Scores scores;
  Scorer(reference, keys)(counts, scores);
  return scores;
}

Resampled calibrate(const Model& truth, const Model& reference,
                    const Design& design, const Scores& observed,
                    const Replicates& replicates, const Execution& execution,
                    const std::vector<Key>& keys) {
  const std::vector<int> cells = match_cells(truth.rows(), reference.rows());
  const auto score =
      [&cells, scorer = Scorer(reference, keys),
       restated = CellCounts(cells.empty() ? 0 : reference.rows().n_cells())](
          const CellCounts& drawn, Scores& scores) mutable {
        const bool possible = restate(drawn, cells, restated);
        scorer(cells.empty() ? drawn : restated, scores);
        if (possible) return;
        std::fill(scores.parts.begin(), scores.parts.end(),
                  std::numeric_limits<double>::infinity());
      };
  return resample<CellCounts>(ModelSampler(truth, design), score, observed,
                              replicates, execution);
}

}  // namespace ergodic
