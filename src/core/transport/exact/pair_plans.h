// The policy of the exact solver: for every pair of states (x, y), a transport
// plan that couples row x of one chain with row y of the other.
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/exact/simplex.h"
#include "core/transport/split_system.h"

namespace ergodic {

// Each plan is kept as a simplex basis, from which the next sweep restarts.
// `values` holds what it costs to land on each pair, in [0, 1].
class PairPlans {
 public:
  // `chains` must outlive the plans.
  explicit PairPlans(const ChainPair& chains);

  // Brings the cost of every plan within kSlack of the least, and writes it to
  // `expected`. Returns whether any plan changed.
  bool improve(const std::vector<double>& values, const Execution& execution,
               std::vector<double>& expected);

  // Writes I - gamma M, where M is the chain on pairs that follows the plans.
  void write_system(SplitSystem& system) const;

  // The dual solution of one plan, at the `values` of the last sweep: a number
  // for each move of x, and then one for each move of y. Landing on a pair
  // costs at least the first less the second, and just that where mass goes.
  void potentials(int x, int y, const std::vector<double>& values,
                  std::vector<double>& result) const;

 private:
  struct Scratch;

  std::size_t basis_at(int x, int y) const {
    return x_moves_at(chains_, x, y) + y_moves_at(chains_, x, y);
  }
  CostRows gather_costs(int x, int y, const std::vector<double>& values,
                        Scratch& scratch) const;

  const ChainPair& chains_;
  // The three arrays of every pair's Basis, from basis_at().
  std::vector<int> order_;
  std::vector<int> parent_;
  std::vector<double> flow_;
  bool started_ = false;
};

}  // namespace ergodic
