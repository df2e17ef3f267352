#include "core/transport/exact/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/transport/exact/exact.h"

namespace ergodic {
namespace {

// One of the two chains, ready to be compared with copies of itself.
struct Side {
  const ChainInput& input;
  SparseRows estimate;
  // Empty where no such comparison is wanted.
  std::vector<double> own_cost;
  // The distances of the estimate from a typical copy, by pair of starts.
  std::vector<double> own_guess;

  bool sampled() const { return input.source != Source::kChain; }
  double size() const {
    const std::vector<double>& counts = input.table.values;
    return std::accumulate(counts.begin(), counts.end(), 0.0);
  }
};

// The cost of this side's state i against the other's k is at
// i * stride + k * other_stride.
void add_own_cost(const std::vector<double>& cost, std::size_t stride,
                  std::size_t other_stride, const Execution& execution,
                  Side& side) {
  if (!side.sampled()) return;
  const std::size_t n = side.input.table.n_states();
  const std::size_t others = cost.size() / n;
  side.own_cost.assign(n * n, 0.0);
  for (std::size_t i = 0; i < n; ++i) {
    execution.report(0);
    for (std::size_t j = 0; j < i; ++j) {
      double most = 0;
      for (std::size_t k = 0; k < others; ++k) {
        const double* against = &cost[k * other_stride];
        most =
            std::max(most, std::abs(against[i * stride] - against[j * stride]));
      }
      side.own_cost[i * n + j] = side.own_cost[j * n + i] = most;
    }
  }
}

// `distances`, by pair of starts, hold a guess and are replaced. Gives the
// width of the bracket on them.
double solve_from(const ChainPair& chains, const Execution& execution,
                  std::vector<double>& distances) {
  ExactSettings settings;
  settings.tolerance = 1e-7;
  settings.with_coupling = false;
  settings.guess = &distances;
  ExactDistance exact = solve_exact(chains, settings, execution);
  distances = std::move(exact.by_start);
  return exact.below + exact.above;
}

// The copy is drawn from a fixed stream, so that it is the same for every range
// of replicates.
void add_own_guess(double gamma, const Execution& execution, Side& side) {
  if (!side.sampled()) return;
  Stream stream(0, 0);
  const SparseRows copy =
      estimate_chain(resample(side.input, 1, stream), gamma, execution);
  side.own_guess = side.own_cost;
  solve_from({copy, side.estimate, side.own_cost, gamma}, execution,
             side.own_guess);
}

// `distances` are those between the two estimates.
DistanceReplicate replicate(const InputPair& data, const Side& x, const Side& y,
                            std::vector<double> distances, bool noise_from_x,
                            Stream& stream, const Execution& execution) {
  DistanceReplicate result;
  const auto solve = [&](const ChainPair& chains, std::vector<double>& guess) {
    result.bracket =
        std::max(result.bracket, solve_from(chains, execution, guess));
    return guess[chains.start()];
  };
  const auto within = [&](const Side& side, const SparseRows& a,
                          const SparseRows& b, std::vector<double>& guess) {
    const int start = side.input.start;
    return !side.own_cost.empty()
               ? solve({a, b, side.own_cost, data.gamma, start, start}, guess)
               : 0.0;
  };
  const auto redraw = [&](const Side& side, double scale) {
    return estimate_chain(resample(side.input, scale, stream), data.gamma,
                          execution);
  };
  const SparseRows new_x = redraw(x, 1);
  const SparseRows new_y = redraw(y, 1);
  result.distance =
      solve({new_x, new_y, data.cost, data.gamma, data.x.start, data.y.start},
            distances);
  std::vector<double> of_x = x.own_guess;
  std::vector<double> of_y = y.own_guess;
  result.drift =
      within(x, new_x, x.estimate, of_x) + within(y, new_y, y.estimate, of_y);
  if (x.own_cost.empty() || y.own_cost.empty()) {
    result.noise = result.drift;
  } else if (noise_from_x) {
    result.noise = within(x, new_x, redraw(x, y.size() / x.size()), of_x);
  } else {
    result.noise = within(y, new_y, redraw(y, x.size() / y.size()), of_y);
  }
  return result;
}

}  // namespace

std::vector<DistanceReplicate> bootstrap_distance(
    const InputPair& data, const BootstrapSettings& settings,
    const Execution& execution) {
  const std::size_t m = data.y.table.n_states();
  Side x{data.x, estimate_chain(data.x, data.gamma, execution), {}, {}};
  Side y{data.y, estimate_chain(data.y, data.gamma, execution), {}, {}};
  const Execution preparing{execution.threads,
                            [&](double) { execution.report(0); }};
  std::vector<double> distances = data.cost;
  solve_from({x.estimate, y.estimate, data.cost, data.gamma}, preparing,
             distances);
  if (!settings.distance_only) {
    add_own_cost(data.cost, m, 1, execution, x);
    add_own_cost(data.cost, 1, m, execution, y);
    add_own_guess(data.gamma, preparing, x);
    add_own_guess(data.gamma, preparing, y);
  }
  std::vector<DistanceReplicate> replicates(settings.count);
  parallel_for(settings.count, execution,
               [&](std::size_t task, const Worker& worker) {
                 const std::uint64_t number = settings.first + task;
                 Stream stream(settings.key, number);
                 replicates[task] =
                     replicate(data, x, y, distances, number % 2 == 0, stream,
                               {1, [&](double) { worker.checkpoint(); }});
               });
  return replicates;
}

}  // namespace ergodic
