#include "core/spectrum/perron.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/solve/exit_system.h"
#include "core/solve/factors.h"
#include "core/solve/hitting_sweeps.h"

namespace ergodic {
namespace {

// The relative width of a bracket that counts as closed. sweep_rewards() gives
// no more digits than this.
constexpr double kBracketWidth = 1e-11;
// Two or three shifts are usual. This only ends a search that is stuck.
constexpr int kMaxShifts = 500;
// A solve costs far less than a factorisation, so each factor serves this many.
constexpr int kSolves = 20;
// The share of the lower bound by which to shift. All of it would leave a
// singular matrix.
constexpr double kShiftShare = 0.99;

// One step of inverse iteration: `after` solves (I - M) after = before, and
// `ratios` holds before / after, whose extremes are the bracket.
struct InverseStep {
  ExtendedVector after;
  std::vector<double> ratios;
  SolverReport report;

  void advance(ExtendedVector next) {
    ratios.resize(next.size());
    for (std::size_t i = 0; i < next.size(); ++i) {
      ratios[i] = (after[i] / next[i]).value();
    }
    after = std::move(next);
  }
};

InverseStep iterate_inverse(const ExitSystem& system, double shift,
                            const SolverSettings& settings) {
  const int n = system.rates.n_states();
  const ExtendedVector ones(n, 1.0);
  const auto eliminate = [&](const Factors& factors) {
    InverseStep step{ones, {}, {factors.method()}};
    for (int i = 0; i < kSolves; ++i) {
      settings.execution.report(1.0 * i / kSolves);
      step.advance(factors.solve(step.after));
      const auto [least, most] =
          std::minmax_element(step.ratios.begin(), step.ratios.end());
      if (*most - *least <= 0.01 * kBracketWidth * (shift + *most)) break;
    }
    return step;
  };
  const auto iterate = [&](Sweeps sweeps) {
    const ExitRewards times =
        sweep_rewards(system, Matrix::Ones(n, 1), sweeps, settings.execution);
    InverseStep step{ones, {}, times.report};
    step.advance(ExtendedVector(times.values.data(), times.values.data() + n));
    return step;
  };
  return eliminate_or_iterate(with_exit_state(system), first_states(n),
                              settings, eliminate, iterate);
}

// The gap of one class. The search ends early once it is known to be at least
// `enough`.
PerronGap class_gap(ExitSystem system, double enough,
                    const SolverSettings& settings) {
  SparseRows& rates = system.rates;
  PerronGap gap{0, HUGE_VAL, {}};
  double shift = 0;
  // The rates are rescaled by the current v, so that v is always a vector of
  // ones, and the exits are (I - M) v less the shift.
  while (true) {
    const auto ends =
        std::minmax_element(system.exits.begin(), system.exits.end());
    const double least = *ends.first;
    // Sweeps that were cut short overstate the exits.
    if (gap.report.converged) gap.lower = std::max(gap.lower, shift + least);
    gap.upper = std::min(gap.upper, shift + *ends.second);
    if (gap.upper - gap.lower <= kBracketWidth * gap.upper ||
        gap.lower >= enough || !gap.report.converged ||
        gap.report.iterations == kMaxShifts) {
      return gap;
    }
    shift += kShiftShare * least;
    for (double& exit : system.exits) exit -= kShiftShare * least;

    InverseStep step = iterate_inverse(system, shift, settings);
    gap.report = {step.report.method, step.report.converged,
                  gap.report.iterations + 1};
    system.exits = std::move(step.ratios);
    for (int i = 0; i < rates.n_states(); ++i) {
      for (int cell = rates.begin(i); cell < rates.end(i); ++cell) {
        rates.values[cell] = (rates.values[cell] *
                              step.after[rates.columns[cell]] / step.after[i])
                                 .value();
      }
    }
  }
}

// The least gap over the `classes` of `matrix` that are not `skipped`. Row i of
// the matrix sums to 1 - deficits[i].
PerronGap least_gap(const SparseRows& matrix,
                    const std::vector<double>& deficits, const Classes& classes,
                    const std::vector<bool>& skipped,
                    const SolverSettings& settings) {
  std::vector<std::vector<int>> members(classes.count());
  for (int state = 0; state < matrix.n_states(); ++state) {
    members[classes.of_state[state]].push_back(state);
  }
  PerronGap least;
  for (int own = 0; own < classes.count(); ++own) {
    if (skipped[own]) continue;
    ExitSystem system = confine(matrix, members[own]);
    for (std::size_t k = 0; k < system.exits.size(); ++k) {
      system.exits[k] += deficits[members[own][k]];
    }
    const PerronGap gap = class_gap(std::move(system), least.upper, settings);
    if (gap.upper < least.upper) least.report = gap.report;
    least.lower = std::min({least.lower, gap.lower, gap.upper});
    least.upper = std::min(least.upper, gap.upper);
  }
  least.report.spread = least.upper > 0 ? 1 - least.lower / least.upper : 0;
  least.report.converged = least.report.spread <= 2 * kBracketWidth;
  return least;
}

}  // namespace

PerronGap transient_gap(const SparseRows& chain, const Classes& classes,
                        const SolverSettings& settings) {
  return least_gap(chain, std::vector<double>(chain.n_states(), 0.0), classes,
                   classes.closed, settings);
}

PerronGap kazakos_distance(const SparseRows& p, const SparseRows& q,
                           const SolverSettings& settings) {
  SparseRows overlap;
  // One minus a row's sum is half the sum of (sqrt(p) - sqrt(q))^2.
  std::vector<double> deficits(p.n_states(), 0.0);
  for (int state = 0; state < p.n_states(); ++state) {
    int in_p = p.begin(state);
    int in_q = q.begin(state);
    while (in_p < p.end(state) || in_q < q.end(state)) {
      const int p_to = in_p < p.end(state) ? p.columns[in_p] : p.n_states();
      const int q_to = in_q < q.end(state) ? q.columns[in_q] : q.n_states();
      const double a = p_to <= q_to ? p.values[in_p++] : 0;
      const double b = q_to <= p_to ? q.values[in_q++] : 0;
      // Subtracting the roots themselves would lose the digits of a small gap.
      const double gap = (a - b) / (std::sqrt(a) + std::sqrt(b));
      deficits[state] += gap * gap / 2;
      const double shared = std::sqrt(a) * std::sqrt(b);
      if (shared > 0) overlap.add(p_to, shared);
    }
    overlap.close_row();
  }
  const Classes classes = find_classes(overlap);
  return least_gap(overlap, deficits, classes,
                   std::vector<bool>(classes.count(), false), settings);
}

}  // namespace ergodic
