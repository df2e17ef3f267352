#include "core/spectrum/decay.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/solve/exit_system.h"
#include "core/solve/factors.h"
#include "core/solve/hitting_sweeps.h"

namespace ergodic {
namespace {

// `after` solves (I - Q) after = before.
struct InverseStep {
  ExtendedVector before;
  ExtendedVector after;
  SolverReport report;
};

InverseStep iterate_inverse(const ExitSystem& system,
                            const SolverSettings& settings) {
  const int n = system.rates.n_states();
  const ExtendedVector ones(n, 1.0);
  const auto eliminate = [&](const Factors& factors) {
    InverseStep step{{}, ones, {factors.method()}};
    for (int i = 0; i < 20; ++i) {
      settings.execution.report(i / 20.0);
      step.before = step.after;
      step.after = factors.solve(step.before);
    }
    return step;
  };
  const auto iterate = [&](Sweeps sweeps) {
    const ExitRewards times =
        sweep_rewards(system, Matrix::Ones(n, 1), sweeps, settings.execution);
    const double* first = times.values.data();
    return InverseStep{ones, ExtendedVector(first, first + n), times.report};
  };
  return eliminate_or_iterate(with_exit_state(system), first_states(n),
                              settings, eliminate, iterate);
}

Gap class_decay(ExitSystem system, const SolverSettings& settings) {
  constexpr int kMaxRounds = 500;
  constexpr double kTolerance = 1e-11;
  SparseRows& rates = system.rates;
  SolverReport report;
  double shift = 0;
  while (true) {
    const auto ends =
        std::minmax_element(system.exits.begin(), system.exits.end());
    const double least = *ends.first;
    const double upper = shift + *ends.second;
    report.spread = upper > 0 ? (*ends.second - least) / upper : 0;
    if (report.spread <= kTolerance) return {upper, report};
    if (!report.converged || ++report.iterations > kMaxRounds) {
      report.converged = false;
      return {upper, report};
    }
    shift += 0.99 * least;
    for (double& exit : system.exits) exit -= 0.99 * least;

    // Scaling the states by the new vector keeps the eigenvalues, and turns
    // the ends of its bracket into the least and the largest exit.
    const InverseStep step = iterate_inverse(system, settings);
    report.method = step.report.method;
    report.converged = step.report.converged;
    for (int i = 0; i < rates.n_states(); ++i) {
      system.exits[i] = (step.before[i] / step.after[i]).value();
      for (int cell = rates.begin(i); cell < rates.end(i); ++cell) {
        rates.values[cell] = (rates.values[cell] *
                              step.after[rates.columns[cell]] / step.after[i])
                                 .value();
      }
    }
  }
}

}  // namespace

Gap transient_gap(const SparseRows& chain, const Classes& classes,
                  const SolverSettings& settings) {
  std::vector<std::vector<int>> members(classes.count());
  for (int state = 0; state < chain.n_states(); ++state) {
    members[classes.of_state[state]].push_back(state);
  }
  Gap slowest{1, {}};
  for (int own = 0; own < classes.count(); ++own) {
    if (classes.closed[own]) continue;
    const Gap gap = class_decay(confine(chain, members[own]), settings);
    if (gap.value < slowest.value) slowest = gap;
  }
  return slowest;
}

}  // namespace ergodic
