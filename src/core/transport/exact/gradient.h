// The derivatives of the distance in the entries of the two chains.
#pragma once

#include <vector>

#include "core/transport/exact/pair_plans.h"

namespace ergodic {

// The chains in which the derivatives are wanted.
struct GradientSides {
  bool x = false;
  bool y = false;
};

// Square tables, row by row, or empty if not wanted. Each row sums to zero.
struct Gradient {
  std::vector<double> x;
  std::vector<double> y;
};

// By the envelope theorem, the derivative in P(x, x') is, up to a constant in
// each row, gamma / (1 - gamma) times the sum over y of the `coupling` of
// (x, y) times the potential of x' in that pair's plan. A move that has no
// chance gets the highest potential that leaves the dual feasible, which gives
// the derivative as its chance rises from zero. `plans` are optimal at
// `values`. Rare pairs are passed over, which moves a difference within a row
// by at most 1e-10, or by 2e-6 if one of its moves has no chance.
Gradient distance_gradient(const ChainPair& chains, GradientSides wanted,
                           const PairPlans& plans,
                           const std::vector<double>& values,
                           const std::vector<double>& coupling,
                           const Execution& execution);

}  // namespace ergodic
