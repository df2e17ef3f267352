// A transport plan for the next step out of every pair of states.
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_pair.h"
#include "core/transport/exact/simplex.h"
#include "core/transport/split_system.h"

namespace ergodic {

class PairPlans {
 public:
  // `chains` must outlive the plans.
  explicit PairPlans(const ChainPair& chains);

  // Makes every plan optimal when landing on a pair costs
  // its entry of `values`, and writes the cost of each plan to `expected`.
  // Returns whether any plan changed.
  bool improve(const std::vector<double>& values, const Execution& execution,
               std::vector<double>& expected);

  // The system of the chain on pairs that follows the plans.
  void write_system(SplitSystem& system) const;

 private:
  struct Scratch;

  std::size_t basis_at(int x, int y) const {
    return x_moves_at(chains_, x, y) + y_moves_at(chains_, x, y);
  }
  CostRows gather_costs(int x, int y, const std::vector<double>& values,
                        Scratch& scratch) const;

  const ChainPair& chains_;
  std::vector<int> order_;
  std::vector<int> parent_;
  std::vector<double> flow_;
  bool started_ = false;
};

}  // namespace ergodic
