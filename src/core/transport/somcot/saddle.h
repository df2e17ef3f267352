// The saddle-point problem that SOMCOT solves (Calo and others 2025, "Distances
// for Markov chains from sample streams").
//
// With nu_x and nu_y the discounted occupancies of each chain's moves, the
// distance is the least <mu, cost> over distributions mu(x, y, x', y') and
// conditionals lambda_x(y | x) and lambda_y(x | y) for which
//   sum over y' of mu     = nu_x(x, x') lambda_x(y | x),
//   sum over x' of mu     = nu_y(y, y') lambda_y(x | y),
//   mass leaving (x, y)   = (1 - gamma) [start] + gamma mass landing on it.
// The duals of the first two lie within 6 / (1 - gamma) of zero, and those of
// the third within 2 / (1 - gamma).
#pragma once

#include <vector>

#include "core/support/dense.h"
#include "core/transport/somcot/kernels.h"
#include "core/transport/somcot/marginals.h"

namespace ergodic {

// The variables. Conditionals are indexed by pair, and held as logarithms up to
// a constant. The duals of the three constraints are in `x_moves`, `y_moves`
// and `from`. All start at zero, where mu and the conditionals are uniform.
struct SaddlePoint {
  explicit SaddlePoint(const ChainPair& chains)
      : logs(chains),
        duals(chains),
        log_y_given_x(chains.n_pairs(), 0.0),
        log_x_given_y(chains.n_pairs(), 0.0) {}

  CouplingTables logs;
  CouplingTables duals;
  std::vector<double> log_y_given_x;
  std::vector<double> log_x_given_y;
};

// The bounds on the duals.
inline double move_radius(double gamma) { return 6 / (1 - gamma); }
inline double flow_radius(double gamma) { return 2 / (1 - gamma); }

// The distributions that a SaddlePoint stands for.
class Distributions {
 public:
  Distributions(const ChainPair& chains, MarginalMethod method);

  void find(const SaddlePoint& point, const Execution& execution = {});

  // The right side of the flow constraint.
  double inflow(int pair) const {
    return chains_.gamma * marginals.to[pair] +
           (pair == chains_.start() ? 1 - chains_.gamma : 0);
  }

  CouplingTables marginals;
  std::vector<double> y_given_x;
  std::vector<double> x_given_y;

 private:
  const ChainPair& chains_;
  MarginalFinder finder_;
};

}  // namespace ergodic
