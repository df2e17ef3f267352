#include "core/solve/stationary.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/chain/routes.h"
#include "core/solve/exit_system.h"
#include "core/solve/factors.h"
#include "core/solve/stationary_sweeps.h"

namespace ergodic {
namespace {

void normalize(ExtendedVector& mass) {
  const ExtendedRange total =
      std::accumulate(mass.begin(), mass.end(), ExtendedRange());
  for (ExtendedRange& entry : mass) entry = entry / total;
}

// The chance of ending in each class. Each closed class becomes one state,
// from which the chain starts afresh. Every round visits one such state once,
// so their stationary masses are proportional to the chances.
Stationary ending_chances(const SparseRows& chain, const Classes& classes,
                          const std::vector<double>& start,
                          const SolverSettings& settings) {
  // State 0 is the fresh start.
  std::vector<int> image(chain.n_states());
  std::vector<int> of_class(classes.count(), 0);
  std::vector<int> original{-1};
  for (int state = 0; state < chain.n_states(); ++state) {
    const int own = classes.of_state[state];
    if (!classes.closed[own] || of_class[own] == 0) {
      of_class[own] = static_cast<int>(original.size());
      original.push_back(state);
    }
    image[state] = of_class[own];
  }
  SparseRows restarted;
  for (const int state : original) {
    std::map<int, double> row;
    if (state < 0) {
      for (std::size_t to = 0; to < start.size(); ++to) {
        if (start[to] > 0) row[image[to]] += start[to];
      }
    } else if (classes.closed[classes.of_state[state]]) {
      row[0] = 1;
    } else {
      for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
        row[image[chain.columns[cell]]] += chain.values[cell];
      }
    }
    for (const auto& [to, value] : row) restarted.add(to, value);
    restarted.close_row();
  }

  const std::vector<int> steps = steps_from(restarted, {0});
  std::vector<int> reached;
  for (int i = 0; i < restarted.n_states(); ++i) {
    if (steps[i] >= 0) reached.push_back(i);
  }
  const Stationary stationary = class_stationary(restarted, reached, settings);
  Stationary chances{ExtendedVector(classes.count()), stationary.report};
  for (std::size_t k = 1; k < reached.size(); ++k) {
    const int own = classes.of_state[original[reached[k]]];
    if (classes.closed[own]) chances.mass[own] = stationary.mass[k];
  }
  normalize(chances.mass);
  return chances;
}

}  // namespace

void keep_worst(SolverReport& report, const SolverReport& part) {
  report.method = std::max(report.method, part.method);
  report.converged = report.converged && part.converged;
  report.iterations += part.iterations;
  report.spread = std::max(report.spread, part.spread);
}

int heaviest_state(const ExtendedVector& mass) {
  const auto lighter = [](ExtendedRange a, ExtendedRange b) {
    return a.value() < b.value();
  };
  return static_cast<int>(std::max_element(mass.begin(), mass.end(), lighter) -
                          mass.begin());
}

Stationary class_stationary(const SparseRows& chain,
                            const std::vector<int>& states,
                            const SolverSettings& settings) {
  if (states.size() == 1) return {{1.0}, {}};
  // Masses are proportional to the visits between two visits to the last state.
  const int last = states.back();
  const std::vector<int> others(states.begin(), states.end() - 1);
  const auto eliminate = [&](const Factors& factors) {
    const std::vector<int> index = indices_within(others, chain.n_states());
    ExtendedVector first_move(others.size());
    for (int cell = chain.begin(last); cell < chain.end(last); ++cell) {
      const int to = index[chain.columns[cell]];
      if (to >= 0) first_move[to] = chain.values[cell];
    }
    Stationary stationary{factors.solve_left(first_move), {factors.method()}};
    stationary.mass.emplace_back(1.0);
    normalize(stationary.mass);
    return stationary;
  };
  const auto iterate = [&](Sweeps sweeps) {
    return sweep_stationary(confine(chain, states).rates, sweeps,
                            settings.execution);
  };
  return eliminate_or_iterate(chain, others, settings, eliminate, iterate);
}

Stationary irreducible_stationary(const SparseRows& chain,
                                  const SolverSettings& settings) {
  return class_stationary(chain, first_states(chain.n_states()), settings);
}

Stationary long_run_distribution(const SparseRows& chain,
                                 const Classes& classes,
                                 const std::vector<double>& start,
                                 const SolverSettings& settings) {
  if (classes.count() == 1) return irreducible_stationary(chain, settings);
  Stationary chances{
      ExtendedVector(classes.closed.begin(), classes.closed.end()), {}};
  if (std::count(classes.closed.begin(), classes.closed.end(), true) > 1) {
    chances = ending_chances(chain, classes, start, settings);
  }
  std::map<int, std::vector<int>> members;
  for (int state = 0; state < chain.n_states(); ++state) {
    const int own = classes.of_state[state];
    if (!chances.mass[own].is_zero()) members[own].push_back(state);
  }
  Stationary stationary{ExtendedVector(chain.n_states()), chances.report};
  for (const auto& [own, states] : members) {
    const Stationary part =
        irreducible_stationary(confine(chain, states).rates, settings);
    keep_worst(stationary.report, part.report);
    for (std::size_t k = 0; k < states.size(); ++k) {
      stationary.mass[states[k]] = chances.mass[own] * part.mass[k];
    }
  }
  return stationary;
}

double stationary_residual(const SparseRows& chain,
                           const std::vector<double>& stationary) {
  std::vector<double> next(stationary.size(), 0.0);
  for (int from = 0; from < chain.n_states(); ++from) {
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      next[chain.columns[cell]] += stationary[from] * chain.values[cell];
    }
  }
  double residual = 0;
  for (std::size_t i = 0; i < stationary.size(); ++i) {
    residual += std::abs(next[i] - stationary[i]);
  }
  return residual;
}

}  // namespace ergodic
