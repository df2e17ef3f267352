// The counts that a plain chain gives under a design, from their exact
// distribution.
#pragma once

#include <vector>

#include "core/model/design.h"
#include "core/model/panel_sampler.h"
#include "core/model/path_sampler.h"

namespace ergodic {

// Draws a few long paths one at a time, and the rest as panels, choosing the
// split by cost. It keeps a reference to the chain, and threads share it.
class ChainSampler {
 public:
  // Each thread keeps its own.
  struct Scratch {
    CellCounts hidden;
    Stacks stacks;
    Crowd crowd;
  };

  ChainSampler(const SparseRows& chain, const Design& design);
  ChainSampler(const ChainSampler&) = delete;
  ChainSampler& operator=(const ChainSampler&) = delete;

  // About how many single draws one data set costs.
  double cost() const { return cost_; }

  // Overwrites `counts` with one data set.
  void draw(Stream& stream, CellCounts& counts, Scratch& scratch,
            const Worker& worker) const;

 private:
  void add_groups(std::vector<PathGroup> groups, bool shocked);
  double path_cost(const PathGroup& group) const;

  const SparseRows& chain_;
  RowSampler rows_;
  PathSampler path_sampler_;
  PanelSampler panel_sampler_;
  std::vector<PathGroup> paths_;
  std::vector<Cohort> panels_;
  double cost_ = 0;
};

}  // namespace ergodic
