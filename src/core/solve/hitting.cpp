#include "core/solve/hitting.h"

#include <algorithm>
#include <cmath>

#include "core/chain/routes.h"
#include "core/solve/exit_system.h"
#include "core/solve/factors.h"
#include "core/solve/hitting_sweeps.h"

namespace ergodic {

ExitRewards sum_until_exit(const SparseRows& chain,
                           const std::vector<int>& states,
                           const Matrix& rewards,
                           const SolverSettings& settings) {
  if (states.empty()) return {rewards, {}};
  const auto eliminate = [&](const Factors& factors) {
    return ExitRewards{factors.solve_columns(rewards, settings.execution),
                       {factors.method()}};
  };
  const auto iterate = [&](Sweeps sweeps) {
    return sweep_rewards(confine(chain, states), rewards, sweeps,
                         settings.execution);
  };
  return eliminate_or_iterate(chain, states, settings, eliminate, iterate);
}

HittingTimes hitting_times(const SparseRows& chain,
                           const std::vector<bool>& target,
                           const SolverSettings& settings) {
  std::vector<bool> lost = leading_to(chain, target, target);
  lost.flip();
  const std::vector<bool> may_miss = leading_to(chain, lost, target);
  HittingTimes result;
  std::vector<int> sure;
  for (int state = 0; state < chain.n_states(); ++state) {
    result.times.push_back(may_miss[state] ? HUGE_VAL : 0);
    if (!may_miss[state] && !target[state]) sure.push_back(state);
  }
  const int n = static_cast<int>(sure.size());
  const ExitRewards steps =
      sum_until_exit(chain, sure, Matrix::Ones(n, 1), settings);
  for (int k = 0; k < n; ++k) result.times[sure[k]] = steps.values(k, 0);
  result.overflowed = !steps.values.allFinite();
  result.report = steps.report;
  return result;
}

ExitRewards hitting_probabilities(const SparseRows& chain,
                                  const std::vector<bool>& target,
                                  const std::vector<bool>& avoid,
                                  const SolverSettings& settings) {
  std::vector<bool> lost = leading_to(chain, target, avoid);
  lost.flip();
  const std::vector<bool> may_miss = leading_to(chain, lost, target);
  Matrix chances(chain.n_states(), 1);
  std::vector<int> open;
  for (int state = 0; state < chain.n_states(); ++state) {
    chances(state, 0) = may_miss[state] ? 0 : 1;
    if (may_miss[state] && !lost[state]) open.push_back(state);
  }
  const int n = static_cast<int>(open.size());
  Matrix entering = Matrix::Zero(n, 1);
  for (int k = 0; k < n; ++k) {
    for (int cell = chain.begin(open[k]); cell < chain.end(open[k]); ++cell) {
      if (!may_miss[chain.columns[cell]]) entering(k, 0) += chain.values[cell];
    }
  }
  const ExitRewards sums = sum_until_exit(chain, open, entering, settings);
  for (int k = 0; k < n; ++k) {
    chances(open[k], 0) = std::min(sums.values(k, 0), 1.0);
  }
  return {chances, sums.report};
}

ExitRewards absorption_probabilities(const SparseRows& chain,
                                     const Classes& classes,
                                     const SolverSettings& settings) {
  std::vector<int> column_of(classes.count(), -1);
  int n_closed = 0;
  for (int own = 0; own < classes.count(); ++own) {
    if (classes.closed[own]) column_of[own] = n_closed++;
  }
  std::vector<int> transient;
  for (int state = 0; state < chain.n_states(); ++state) {
    if (!classes.closed[classes.of_state[state]]) transient.push_back(state);
  }
  const int n = static_cast<int>(transient.size());
  if (n_closed == 1) return {Matrix::Ones(n, 1), {}};
  Matrix entering = Matrix::Zero(n, n_closed);
  for (int k = 0; k < n; ++k) {
    for (int cell = chain.begin(transient[k]); cell < chain.end(transient[k]);
         ++cell) {
      const int column = column_of[classes.of_state[chain.columns[cell]]];
      if (column >= 0) entering(k, column) += chain.values[cell];
    }
  }
  ExitRewards chances = sum_until_exit(chain, transient, entering, settings);
  // Rounding must not lift a certainty above one.
  chances.values = chances.values.cwiseMin(1.0);
  return chances;
}

}  // namespace ergodic
