#include "core/rearrange/pooled_fit.h"

#include <algorithm>
#include <cmath>

#include "core/chain/row_sampler.h"
#include "core/chain/sparse_rows.h"

namespace ergodic {
namespace {

// `pooled` without its diagonal and zeros. A row left empty gets a loop, never
// drawn.
SparseRows changes_of(const SparseRows& pooled) {
  SparseRows changes;
  for (int state = 0; state < pooled.n_states(); ++state) {
    for (int cell = pooled.begin(state); cell < pooled.end(state); ++cell) {
      if (pooled.columns[cell] != state && pooled.values[cell] > 0) {
        changes.add(pooled.columns[cell], pooled.values[cell]);
      }
    }
    if (static_cast<int>(changes.columns.size()) == changes.n_cells()) {
      changes.add(state, 1);
    }
    changes.close_row();
  }
  return changes;
}

class PooledFitDraw {
 public:
  PooledFitDraw(const SparseRows& pooled, const SparseRows& changes,
                const std::vector<PathBatch>& batches, int n_groups)
      : sampler_(changes), batches_(batches), n_groups_(n_groups) {
    for (int state = 0; state < pooled.n_states(); ++state) {
      double leaving = 0;
      for (int cell = changes.begin(state); cell < changes.end(state); ++cell) {
        cells_.push_back(pooled.find(state, changes.columns[cell]));
        if (changes.columns[cell] != state) leaving += changes.values[cell];
      }
      const int loop = pooled.find(state, state);
      const double staying = loop < 0 ? 0 : pooled.values[loop];
      rows_.push_back(
          staying > 0 ? Row{loop, leaving > 0, std::log1p(leaving / staying)}
                      : Row{-1, leaving > 0, 0});
    }
  }

  void operator()(Stream& stream, TableCounts& counts,
                  const Worker& worker) const {
    std::uint64_t steps = 0;
    for (const PathBatch& batch : batches_) {
      std::int64_t* const group = counts.data() + batch.group;
      for (std::int64_t path = 0; path < batch.n; ++path) {
        int state = batch.start;
        for (std::int64_t left = batch.moves; left > 0; --left) {
          if (++steps % (1U << 20) == 0) worker.checkpoint();
          const Row& row = rows_[state];
          if (row.loop >= 0) {
            const std::int64_t stays = draw_stays(row, left, stream);
            group[row.loop * n_groups_] += stays;
            left -= stays;
          }
          if (left == 0 || !row.leaves) break;
          const RowSampler::Move move = sampler_.draw(state, stream);
          ++group[cells_[move.cell] * n_groups_];
          state = move.to;
        }
      }
    }
  }

 private:
  struct Row {
    int loop;
    bool leaves;
    // Minus the log of the chance of staying.
    double rate;
  };

  static std::int64_t draw_stays(const Row& row, std::int64_t most,
                                 Stream& stream) {
    if (!row.leaves) return most;
    return static_cast<std::int64_t>(std::min(
        -std::log(stream.uniform()) / row.rate, static_cast<double>(most)));
  }

  RowSampler sampler_;
  std::vector<PathBatch> batches_;
  std::ptrdiff_t n_groups_;
  std::vector<Row> rows_;
  // For each cell of the sampler, its cell among the pooled counts.
  std::vector<int> cells_;
};

}  // namespace

TableDraw pooled_fit_draw(const GroupCounts& counts,
                          const std::vector<PathBatch>& batches) {
  SparseRows pooled;
  std::size_t move = 0;
  for (int state = 0; state < counts.n_states; ++state) {
    for (; move < counts.from.size() && counts.from[move] == state; ++move) {
      pooled.add(counts.to[move], static_cast<double>(counts.pooled(move)));
    }
    pooled.close_row();
  }
  return PooledFitDraw(pooled, changes_of(pooled), batches, counts.n_groups);
}

}  // namespace ergodic
