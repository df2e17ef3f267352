#include "core/transport/exact/exact.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/transport/discounted.h"
#include "core/transport/exact/pair_plans.h"
#include "core/transport/view.h"

namespace ergodic {
namespace {

// Residuals below this are rounding error.
constexpr double kRounding = 2e-15;

}  // namespace

ExactDistance solve_exact(const ChainPair& chains,
                          const ExactSettings& settings,
                          const Execution& execution) {
  const int n_pairs = chains.n_pairs();
  const double gamma = chains.gamma;
  const double horizon = gamma / (1 - gamma);
  const double tolerance = std::max(settings.tolerance, 4e-14 * horizon);
  std::vector<double> step_cost(chains.cost);
  for (double& cost : step_cost) cost *= 1 - gamma;

  ExactDistance result;
  // The number of sweeps is unknown, so each takes half of the bar that is
  // left.
  const Execution sweeping{
      execution.threads, [&](double share) {
        execution.report(1 - std::ldexp(2 - share, -result.sweeps - 1));
      }};
  PairPlans plans(chains);
  std::vector<double> values(settings.guess ? *settings.guess : chains.cost);
  std::vector<double>& next = result.by_start;
  next.resize(n_pairs);
  SplitSystem system;
  DiscountedSolver solver;
  double low = 0;
  double high = 0;
  while (true) {
    const bool changed = plans.improve(values, sweeping, next);
    ++result.sweeps;
    view(next) = view(step_cost) + gamma * view(next);
    const double least = (view(next) - view(values)).minCoeff();
    const double most = (view(next) - view(values)).maxCoeff();
    low = horizon * (least - kSlack - kRounding) - kRounding;
    high = horizon * (most + kRounding) + kRounding;
    result.converged = high - low <= tolerance;
    if (result.converged || result.sweeps >= settings.max_sweeps) break;
    // Plans that are about to change again need only a rough evaluation.
    const double target =
        std::max({0.1 * tolerance * (1 - gamma), kRounding,
                  changed ? 1e-2 * std::max(most, -least) : 0.0});
    values = next;
    plans.write_system(system);
    solver.solve(system, step_cost, target, sweeping, values);
    view(values) = view(values).cwiseMax(0).cwiseMin(1);
  }
  const double shift = std::clamp(0.0, low, high);
  for (double& value : next) value = std::clamp(value + shift, 0.0, 1.0);
  result.below = shift - low;
  result.above = high - shift;
  if (settings.with_coupling) {
    plans.write_system(system);
    Occupancy occupancy =
        solver.occupancy(system, chains.start(), gamma, sweeping);
    result.coupling = std::move(occupancy.shares);
    result.coupling_error = occupancy.error;
    result.gradient = distance_gradient(chains, settings.gradient, plans,
                                        values, result.coupling, sweeping);
  }
  return result;
}

}  // namespace ergodic
