// The policy of the exact solver: for every pair of states (x, y), a transport
// plan that couples row x of one chain with row y of the other.
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/split_system.h"

namespace ergodic {

// Each plan is kept as a simplex basis, from which the next sweep restarts.
// `values` holds what it costs to land on each pair, in [0, 1].
class Policy {
 public:
  virtual ~Policy() = default;

  // Brings the cost of every plan within kSlack of the least, and writes it to
  // `expected`. It may first round `values`. Returns whether any plan changed.
  virtual bool improve(std::vector<double>& values, const Execution& execution,
                       std::vector<double>& expected) = 0;

  // Writes I - gamma M, where M is the chain on pairs that follows the plans.
  virtual void write_system(SplitSystem& system) const = 0;

  // A quick way to move `values` towards those of the plans, given that one
  // step of the plans takes them to `next`. It aims at a residual of `target`.
  // If it returns false, it has changed nothing.
  virtual bool correct(const std::vector<double>& next, double target,
                       const Execution& execution,
                       std::vector<double>& values) = 0;

  // The dual solution of one plan, at the `values` of the last sweep: a number
  // for each move of x, and then one for each move of y. Landing on a pair
  // costs at least the first less the second, and just that where mass goes.
  virtual void potentials(int x, int y, const std::vector<double>& values,
                          std::vector<double>& result) = 0;
};

// How a sweep may run. One over few routes is quicker than starting a thread.
inline Execution sweep_execution(const ChainPair& chains,
                                 const Execution& execution) {
  const bool small =
      static_cast<double>(chains.x.n_cells()) * chains.y.n_cells() < 5e4;
  return {small ? 1 : execution.threads, execution.poll};
}

}  // namespace ergodic
