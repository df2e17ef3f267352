// The state of SOMCOT under automatic steps, with its rounds and restarts.
// somcot_auto.h describes the method, and saddle.h the variables.
#pragma once

#include <vector>

#include "core/transport/somcot/saddle.h"

namespace ergodic {

class AutoRounds {
 public:
  // Starts from the independent coupling. `chains` must outlive this.
  AutoRounds(const ChainPair& chains, MarginalMethod method);

  // One round with the primal step `eta`. Returns the distributions before it.
  // A `remembered` round counts towards the next restart.
  const Distributions& round(double eta, bool remembered,
                             const Execution& execution);

  // Moves every variable to its average over the remembered rounds. Returns the
  // total violation of the constraints by their average distributions, over
  // 1 - gamma.
  double restart();

 private:
  using Table = std::vector<double> CouplingTables::*;

  void start_independent();
  void step(const StepRule& rule, Table table, std::size_t first,
            std::size_t size);
  void step_x_moves(const StepRule& rule, int x);
  void step_y_moves(const StepRule& rule, int x);
  void step_flow(const StepRule& rule);

  const ChainPair& chains_;
  const RunKernels& kernels_ = run_kernels();
  std::vector<double> x_share_;
  std::vector<double> y_share_;
  SaddlePoint point_;
  Distributions current_;
  // One side of some constraints, and then their extrapolated duals.
  std::vector<double> targets_;

  bool remembering_ = false;
  double n_remembered_ = 0;
  SaddlePoint sums_;
  // Laid out as the duals are.
  CouplingTables residual_sums_;
};

}  // namespace ergodic
