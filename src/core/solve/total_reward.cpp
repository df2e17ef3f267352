#include "core/solve/total_reward.h"

#include <cmath>

#include "core/chain/classes.h"
#include "core/chain/routes.h"
#include "core/solve/exit_system.h"
#include "core/solve/hitting.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

// Whether the sum may rise for ever, and whether it may fall for ever.
struct Drift {
  bool up = false;
  bool down = false;
};

// The drift in the closed class `states`. Both ways if it is level.
Drift class_drift(const SparseRows& chain, const std::vector<int>& states,
                  const Payments& payments, const SolverSettings& settings,
                  SolverReport& report) {
  Drift drift;
  for (const int state : states) {
    drift.up = drift.up || payments.gains[state] > 0;
    drift.down = drift.down || payments.losses[state] > 0;
  }
  if (!drift.up || !drift.down) return drift;
  const Stationary stationary =
      irreducible_stationary(confine(chain, states).rates, settings);
  if (!stationary.report.converged) keep_worst(report, stationary.report);
  ExtendedRange gain;
  ExtendedRange loss;
  for (std::size_t k = 0; k < states.size(); ++k) {
    gain += stationary.mass[k] * payments.gains[states[k]];
    loss += stationary.mass[k] * payments.losses[states[k]];
  }
  constexpr double kLevel = 1e-11;
  const double log_ratio = gain.log() - loss.log();
  return {log_ratio > -kLevel, log_ratio < kLevel};
}

}  // namespace

TotalReward total_reward(const SparseRows& chain, const Payments& payments,
                         double leak, const std::vector<bool>& target,
                         const SolverSettings& settings) {
  std::vector<int> open;
  Payments paid;
  for (int state = 0; state < chain.n_states(); ++state) {
    if (target[state]) continue;
    open.push_back(state);
    paid.gains.push_back(payments.gains[state]);
    paid.losses.push_back(payments.losses[state]);
  }
  const int n = static_cast<int>(open.size());
  const SparseRows stopped = [&] {
    ExitSystem system = confine(chain, open);
    for (double& exit : system.exits) exit += leak;
    return with_exit_state(system);
  }();

  TotalReward total{std::vector<double>(chain.n_states()), false, {}};
  const Classes classes = find_classes(stopped);
  std::vector<std::vector<int>> traps(classes.count());
  for (int k = 0; k < n; ++k) {
    const int own = classes.of_state[k];
    if (classes.closed[own]) traps[own].push_back(k);
  }
  std::vector<bool> up(n + 1);
  std::vector<bool> down(n + 1);
  for (const std::vector<int>& trap : traps) {
    const Drift drift =
        class_drift(stopped, trap, paid, settings, total.report);
    for (const int k : trap) {
      up[k] = drift.up;
      down[k] = drift.down;
    }
  }
  const std::vector<bool> no_barrier(n + 1);
  up = leading_to(stopped, up, no_barrier);
  down = leading_to(stopped, down, no_barrier);

  std::vector<int> finite;
  bool loses = false;
  for (int k = 0; k < n; ++k) {
    if (up[k] || down[k]) {
      total.values[open[k]] = (up[k] ? HUGE_VAL : 0) - (down[k] ? HUGE_VAL : 0);
    } else if (!classes.closed[classes.of_state[k]]) {
      finite.push_back(k);
      loses = loses || paid.losses[k] > 0;
    }
  }
  Matrix sides(finite.size(), loses ? 2 : 1);
  for (int i = 0; i < sides.rows(); ++i) {
    sides(i, 0) = paid.gains[finite[i]];
    if (loses) sides(i, 1) = paid.losses[finite[i]];
  }
  const ExitRewards sums = sum_until_exit(stopped, finite, sides, settings);
  for (int i = 0; i < sides.rows(); ++i) {
    total.values[open[finite[i]]] =
        sums.values(i, 0) - (loses ? sums.values(i, 1) : 0);
  }
  total.overflowed = !sums.values.allFinite();
  keep_worst(total.report, sums.report);
  return total;
}

}  // namespace ergodic
