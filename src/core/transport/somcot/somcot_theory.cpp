#include "core/transport/somcot/somcot_theory.h"

#include <algorithm>
#include <cmath>

namespace ergodic {

SparseRows full_support(int n_states) {
  SparseRows chain;
  for (int from = 0; from < n_states; ++from) {
    for (int to = 0; to < n_states; ++to) chain.add(to, 1.0 / n_states);
    chain.close_row();
  }
  return chain;
}

TheorySteps theory_steps(int n, int m, double gamma, double rounds) {
  const double pairs = static_cast<double>(n) * m;
  const double radius = move_radius(gamma);
  return {(1 - gamma) / (15 + gamma) * std::sqrt(4 * std::log(pairs) / rounds),
          std::sqrt(2 * std::log(m) * n / rounds) / radius,
          std::sqrt(2 * std::log(n) * m / rounds) / radius,
          radius * std::sqrt(pairs * n / (2 * rounds)),
          radius * std::sqrt(pairs * m / (2 * rounds)),
          flow_radius(gamma) * std::sqrt(pairs / (2 * rounds))};
}

double theory_error_bound(int n, int m, double gamma, double rounds,
                          double delta) {
  const double pairs = static_cast<double>(n) * m;
  const double coupling =
      (15 + gamma) / (1 - gamma) * std::sqrt(2 * std::log(pairs));
  const double conditionals =
      std::sqrt(n * std::log(m)) + std::sqrt(m * std::log(n));
  const double duals = 2 * (n * std::sqrt(m) + m * std::sqrt(n));
  const double noise = 4 * std::sqrt(-std::log(delta));
  return std::sqrt(2 / rounds) *
         (coupling + flow_radius(gamma) * std::sqrt(pairs) +
          move_radius(gamma) * (conditionals + duals + noise));
}

void theory_round(const ChainPair& chains, const TheorySteps& steps,
                  Move x_move, Move y_move, Distributions& current,
                  SaddlePoint& point) {
  // The marginals become their excess over the sampled side of each constraint.
  CouplingTables& excess = current.marginals;
  for (int y = 0; y < chains.y.n_states(); ++y) {
    const int pair = chains.pair(x_move.from, y);
    const std::size_t at = x_moves_at(chains, x_move.from, y) + x_move.to;
    excess.x_moves[at] -= current.y_given_x[pair];
    point.log_y_given_x[pair] -= steps.eta_x * point.duals.x_moves[at];
  }
  for (int x = 0; x < chains.x.n_states(); ++x) {
    const int pair = chains.pair(x, y_move.from);
    const std::size_t at = y_moves_at(chains, x, y_move.from) + y_move.to;
    excess.y_moves[at] -= current.x_given_y[pair];
    point.log_x_given_y[pair] -= steps.eta_y * point.duals.y_moves[at];
  }
  for (int pair = 0; pair < chains.n_pairs(); ++pair) {
    excess.from[pair] -= current.inflow(pair);
    point.logs.from[pair] -= steps.eta * chains.cost[pair];
    point.logs.to[pair] -= steps.eta * chains.gamma * point.duals.from[pair];
  }
  const auto step = [&](std::vector<double> CouplingTables::*table, double beta,
                        double radius) {
    run_kernels().plain_step(
        {steps.eta, beta, radius}, (excess.*table).data(),
        {(point.duals.*table).data(), (point.logs.*table).data(),
         (excess.*table).size()});
  };
  step(&CouplingTables::x_moves, steps.beta_x, move_radius(chains.gamma));
  step(&CouplingTables::y_moves, steps.beta_y, move_radius(chains.gamma));
  step(&CouplingTables::from, steps.beta_flow, flow_radius(chains.gamma));
}

SomcotResult somcot_theory(const ChainPair& chains,
                           const std::vector<Move>& x_moves,
                           const std::vector<Move>& y_moves,
                           MarginalMethod method, const Execution& execution) {
  const std::size_t rounds = std::min(x_moves.size(), y_moves.size());
  SomcotResult result;
  result.rounds = static_cast<double>(rounds);
  const TheorySteps steps = theory_steps(
      chains.x.n_states(), chains.y.n_states(), chains.gamma, result.rounds);
  SaddlePoint point(chains);
  Distributions current(chains, method);
  Average average(chains);
  std::size_t next_trace = 1;
  std::size_t done = 1;
  const Execution within{
      1, [&](double) {
        execution.report(static_cast<double>(done) / result.rounds);
      }};
  for (; done <= rounds; ++done) {
    current.find(point, within);
    average.add(current);
    theory_round(chains, steps, x_moves[done - 1], y_moves[done - 1], current,
                 point);
    if (done == next_trace || done == rounds) {
      result.trace.push_back({static_cast<double>(done), average.distance()});
      next_trace += 1 + done / 20;
    }
    within.report(0);
  }
  average.finish(result);
  return result;
}

}  // namespace ergodic
