// The counts of one path of any chain, by the cheapest exact means.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/model/stack_sampler.h"

namespace ergodic {

// A path walks until it enters a closed class in which stacks pay, and uses
// them from there. Stacks need a dense matrix on the class, so classes above
// kMostStackStates states are always walked. It keeps references to its inputs.
class PathSampler {
 public:
  static constexpr int kMostStackStates = 1000;

  // No stretch will have more than `longest` steps.
  PathSampler(const SparseRows& chain, const RowSampler& rows, double longest);

  // About how many single draws a stretch of `steps` from `state` costs.
  double cost(int state, double steps) const;

  // Adds the moves to `counts`, and returns the final state.
  int advance(int state, std::int64_t steps, Stream& stream, CellCounts& counts,
              Stacks& stacks, const Worker& worker) const;

 private:
  struct ClosedClass {
    std::vector<int> states;
    std::vector<int> cells;
    StackSampler sampler;
  };

  void add_class(std::vector<int> states, double longest);
  int walk(int state, std::int64_t steps, Stream& stream,
           CellCounts& counts) const;

  const SparseRows& chain_;
  const RowSampler& rows_;
  std::vector<ClosedClass> classes_;
  // For each state, its entry of classes_ or -1, and its place in that class.
  std::vector<int> class_of_;
  std::vector<int> place_;
  std::vector<bool> recurrent_;
};

}  // namespace ergodic
