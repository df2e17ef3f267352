#include "core/identity/calibration.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/identity/null_pool.h"
#include "core/model/design_sampler.h"

namespace ergodic {
namespace {

// Aligned, so that threads never write to one cache line.
struct alignas(128) Workspace {
  DesignSampler::Scratch scratch;
  CellCounts drawn;
  CellCounts counts;
  Scores scores;
  std::vector<std::int64_t> reached;
};

// For each cell of `truth`, its cell in `reference`, or -1.
std::vector<int> match_cells(const SparseRows& truth,
                             const SparseRows& reference) {
  std::vector<int> cells;
  for (int from = 0; from < truth.n_states(); ++from) {
    for (int cell = truth.begin(from); cell < truth.end(from); ++cell) {
      cells.push_back(reference.find(from, truth.columns[cell]));
    }
  }
  return cells;
}

// Moves `drawn` to the cells of the reference. False if one has no place.
bool restate(const std::vector<int>& cells, int n_cells, Workspace& space) {
  space.counts.assign(n_cells, 0);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (space.drawn[i] == 0) continue;
    if (cells[i] < 0) return false;
    space.counts[cells[i]] = space.drawn[i];
  }
  return true;
}

}  // namespace

Calibration calibrate(const SparseRows& truth, const SparseRows& reference,
                      const Design& design, const std::vector<double>& observed,
                      const Replicates& replicates,
                      const Execution& execution) {
  const DesignSampler sampler(truth, design);
  const Statistics statistics(reference);
  const bool same_cells =
      truth.offsets == reference.offsets && truth.columns == reference.columns;
  const std::vector<int> cells =
      same_cells ? std::vector<int>() : match_cells(truth, reference);
  std::vector<int> rising(observed.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::stable_sort(rising.begin(), rising.end(),
                   [&](int a, int b) { return observed[a] < observed[b]; });

  Calibration result{std::vector<Parts>(replicates.count),
                     std::vector<std::int64_t>(observed.size())};
  std::vector<Workspace> spaces(std::max(execution.threads, 1));
  parallel_for(
      replicates.count, execution, [&](std::size_t i, const Worker& worker) {
        Workspace& space = spaces[worker.id];
        Stream stream(replicates.key, replicates.first + i);
        sampler.draw(stream, space.drawn, space.scratch, worker);
        if (!same_cells && !restate(cells, reference.n_cells(), space)) {
          result.parts[i].fill(std::numeric_limits<double>::infinity());
          return;
        }
        statistics.score(same_cells ? space.drawn : space.counts, space.scores);
        result.parts[i] = space.scores.parts;
        space.reached.resize(observed.size());
        double highest = 0;
        for (const int state : rising) {
          highest = std::max(highest, space.scores.states[state]);
          space.reached[state] += highest >= tie_floor(observed[state]) ? 1 : 0;
        }
      });
  for (const Workspace& space : spaces) {
    for (std::size_t i = 0; i < space.reached.size(); ++i) {
      result.reached[i] += space.reached[i];
    }
  }
  return result;
}

}  // namespace ergodic
