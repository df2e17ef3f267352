// The counts of one long path of an irreducible chain, exactly, at a cost that
// hardly grows with its length.
//
// Picture a stack of independent successors ("cards") at each state; a path
// takes the top card wherever it stands. Most of the cards that it will take
// are revealed in bulk, by multinomial draws. Single cards then repair the
// balance between moves in and out, and an ordinary walk uses up the steps that
// remain. Only top cards are ever revealed, so the stacks keep their
// distribution.
//
// If that last walk meets every state, each state's last revealed card is its
// last exit in the walk, and those exits form a tree that leads to the final
// state. By the last-exit argument behind the BEST theorem, the true path on
// these stacks then takes exactly the revealed cards. Otherwise the true path
// is replayed, card by card, on the same stacks: drawing new ones would bias
// it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/model/design.h"
#include "core/model/visit_forecast.h"
#include "core/support/parallel.h"

namespace ergodic {

// The cards of one path, and the result. Each thread keeps its own.
struct Stacks {
  CellCounts counts;
  bool replayed = false;

  std::vector<CellCounts> batches;
  std::size_t n_batches = 0;
  std::vector<int> singles;
  std::vector<std::int64_t> tokens;
  std::vector<double> visits;
  std::vector<int> unmet;
};

class StackSampler {
 public:
  // A `caution` under 1 makes replays common, which tests need.
  explicit StackSampler(const SparseRows& chain, double caution = 1);

  // About how many single draws a path of `steps` costs this way; infinite
  // where too little of it can be drawn in bulk.
  double cost(double steps) const;

  // Fills stacks.counts, and returns the final state.
  int run(int start, std::int64_t steps, Stream& stream, Stacks& stacks,
          const Worker& worker) const;

 private:
  double surprise(double steps) const;
  double batch_cost(double size) const;
  double batch_size(double left, double surprise) const;
  bool draw_batch(double size, std::int64_t& left, Stream& stream,
                  Stacks& stacks) const;
  bool settle(std::int64_t& left, Stream& stream, Stacks& stacks,
              const Worker& worker) const;
  int finish(std::int64_t left, Stream& stream, Stacks& stacks,
             const Worker& worker) const;
  int replay(int state, std::int64_t steps, Stream& stream, Stacks& stacks,
             const Worker& worker) const;

  SparseRows chain_;
  RowSampler rows_;
  VisitForecast forecast_;
  double caution_;
};

}  // namespace ergodic
