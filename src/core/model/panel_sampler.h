// The counts of many paths at once, exactly.
//
// Independent paths that end together can be moved as a crowd: at each time,
// one multinomial draw for each occupied state. The cost is at most the longest
// length times the cells, however many paths there are.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/model/common_shock.h"
#include "core/model/design.h"
#include "core/support/parallel.h"

namespace ergodic {

// Paths that end at one time, and are seen at the same times once begun.
struct Cohort {
  struct Entry {
    std::int64_t time;
    int state;
    std::int64_t n_paths;
  };
  // By increasing time, from 0.
  std::vector<Entry> entries;
  // As in PathGroup, from time 0.
  std::vector<std::int64_t> runs;
  std::int64_t first = 0;
};

// Where the paths of a panel stand. Each thread keeps its own.
struct Crowd {
  // All zero between panels.
  std::vector<std::int64_t> arriving;
  CellCounts row_counts;

  std::vector<int> occupied;
  std::vector<Cohort::Entry> standing;
};

// It keeps references to its inputs.
class PanelSampler {
 public:
  PanelSampler(const SparseRows& chain, const RowSampler& rows,
               double correlation);

  // Adds the seen moves to `counts`. Panels that are given one `shock_key`
  // share the shock of each period.
  void run(const Cohort& panel, std::uint64_t shock_key, Stream& stream,
           CellCounts& counts, Crowd& crowd, const Worker& worker) const;

 private:
  void move(int state, std::int64_t n, double shock, std::int64_t seen,
            Stream& stream, CellCounts& counts, Crowd& crowd) const;

  const SparseRows& chain_;
  const RowSampler& rows_;
  std::optional<CommonShock> shock_;
};

}  // namespace ergodic
