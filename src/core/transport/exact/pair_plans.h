// The policy for rows of any length, with a tree for each basis.
#pragma once

#include <vector>

#include "core/transport/exact/policy.h"
#include "core/transport/exact/simplex.h"

namespace ergodic {

class PairPlans final : public Policy {
 public:
  // `chains` must outlive the plans.
  explicit PairPlans(const ChainPair& chains);

  bool improve(std::vector<double>& values, const Execution& execution,
               std::vector<double>& expected) override;
  void write_system(SplitSystem& system) const override;
  bool correct(const std::vector<double>& /*next*/, double /*target*/,
               const Execution& /*execution*/,
               std::vector<double>& /*values*/) override {
    return false;
  }
  void potentials(int x, int y, const std::vector<double>& values,
                  std::vector<double>& result) override;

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
