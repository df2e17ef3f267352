// The counts that any model gives under a design, from their exact
// distribution.
//
// Paths whose remaining moves have the same regimes, and are seen at the same
// times, are interchangeable from then on. They move as one crowd, by one
// multinomial draw for each history among them. Read from their ends, the
// schedules form a tree, and a data set costs one step for each of its nodes,
// however many paths there are.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/model/common_shock.h"
#include "core/model/design.h"
#include "core/model/model.h"
#include "core/support/parallel.h"

namespace ergodic {

// It keeps a reference to the model, and threads share it.
class ScheduleSampler {
 public:
  // Paths that have one history.
  struct Party {
    int history;
    std::int64_t n_paths;
  };

  // Each thread keeps its own.
  struct Scratch {
    // A stack of crowds, and where each begins in it.
    std::vector<Party> parties;
    std::vector<std::size_t> crowds;
    // By history, and by cell. All zero between steps.
    std::vector<std::int64_t> arriving;
    CellCounts row_counts;
    std::vector<int> occupied;
  };

  ScheduleSampler(const Model& model, const Design& design);

  // About how many single draws one data set costs.
  double cost() const { return cost_; }

  // Overwrites `counts` with one data set.
  void draw(Stream& stream, CellCounts& counts, Scratch& scratch,
            const Worker& worker) const;

 private:
  // One move of one crowd: a node of the tree.
  struct Step {
    int regime;
    bool seen;
    // Only under a common shock.
    std::int64_t period;
    // The crowds that earlier steps have left for this one, on top of the
    // stack.
    int n_crowds;
    // The paths that begin here end at this place in entrants_.
    std::size_t entrants_end;
    // Is this the last move of its paths?
    bool last;
  };
  struct Tree;

  void list_steps(const Tree& tree);
  void move_crowd(const Step& step, double shock, Stream& stream,
                  CellCounts& counts, Scratch& scratch) const;

  const Model& model_;
  RowSampler rows_;
  std::vector<double> stop_;
  std::optional<CommonShock> shock_;
  // Each comes after all that lead to it.
  std::vector<Step> steps_;
  std::vector<Party> entrants_;
  double cost_ = 0;
};

}  // namespace ergodic
