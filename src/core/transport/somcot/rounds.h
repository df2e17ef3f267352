// SOMCOT's one loop: entropic mirror descent on mu and both conditionals, and
// projected ascent on the three duals.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/support/parallel.h"
#include "core/transport/somcot/saddle.h"
#include "core/transport/somcot/steps.h"

namespace ergodic::somcot {

// The gradient of mu is
//   cost(x, y) - V(x, y) - alpha_x(x, y, x') - alpha_y(x, y, y')
//     + gamma V(x', y'),
// so its exponential is a product of three small tables. A round passes once
// over mu, multiplies each entry by them, and sums the new marginals as it
// goes. The result does not depend on the threads.
class Rounds {
 public:
  // Gives the steps of a round from its number within a call of run(). It may
  // also change the weights of the moves. Any thread may call it.
  using Plan = std::function<Steps(std::int64_t)>;

  Rounds(Saddle& saddle, int threads);

  void run(std::int64_t n_rounds, const Plan& plan, const Execution& execution);
  // Finds the marginals of mu. Call it when mu has been changed from outside.
  void measure(const Execution& execution);

 private:
  // For one slot of the strip at hand.
  struct Column {
    Lanes occupancy, pull, chance, factor, marginal;
  };
  struct Scratch {
    std::vector<Column> columns;
    // By x' and then by slot: the factor of V(x', y'), and the mass sent there.
    std::vector<Lanes> next_factors, landed;
    // By move of the x at hand.
    std::vector<Lanes> row_factors;
  };

  // The first and the last of these run on one thread.
  void step_flow_duals();
  void step_part(int part, const Worker& worker);
  void normalise();

  void step_strip(int strip, Scratch& scratch, std::vector<double>& inflow,
                  const Worker& worker);
  void step_move_duals(int x, int n_slots, const StripTables& tables,
                       Scratch& scratch);
  void step_mu(int x, int n_slots, const StripTables& tables, Scratch& scratch);

  Saddle& saddle_;
  Steps steps_;
  // Every second round goes backwards, and so begins with what is in the cache.
  bool backwards_ = false;
  // By y: exp(-eta gamma V), and for each part the mass that lands on the pair.
  std::vector<double> flow_factors_;
  std::vector<std::vector<double>> inflows_;
  // By thread.
  std::vector<Scratch> scratch_;
  // By x, the sum of lambda_x.
  std::vector<Lanes> row_sums_;
};

}  // namespace ergodic::somcot
