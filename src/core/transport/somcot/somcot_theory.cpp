#include "core/transport/somcot/somcot_theory.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/transport/view.h"

namespace ergodic {
namespace {

void check_state(const ChainPair& chains, const TheoryState& state) {
  const auto fits = [](const std::vector<double>& table, std::size_t size) {
    return table.size() == size && (view(table).array().abs() < 1e18).all();
  };
  const std::size_t pairs = chains.cost.size();
  bool sound = state.horizon >= 1 && state.rounds >= 0 && state.rounds < 0x1p53;
  for (const CouplingTables* tables : {&state.point.logs, &state.point.duals}) {
    sound = sound && fits(tables->x_moves, n_x_moves(chains)) &&
            fits(tables->y_moves, n_y_moves(chains)) &&
            fits(tables->from, pairs) && fits(tables->to, pairs);
  }
  for (const std::vector<double>* table :
       {&state.point.log_y_given_x, &state.point.log_x_given_y, &state.coupling,
        &state.y_given_x, &state.x_given_y}) {
    sound = sound && fits(*table, pairs);
  }
  if (!sound) throw std::invalid_argument("The saved iterates are damaged.");
}

}  // namespace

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

TheoryState::TheoryState(const ChainPair& chains, double planned)
    : point(chains),
      horizon(planned),
      coupling(chains.n_pairs(), 0.0),
      y_given_x(coupling),
      x_given_y(coupling) {}

double TheoryState::effective_rounds() const {
  const double root = 2 * weight_sum / (horizon + square_sum);
  return horizon * root * root;
}

SomcotResult somcot_theory(const ChainPair& chains,
                           const std::vector<Move>& x_moves,
                           const std::vector<Move>& y_moves, TheoryState& state,
                           MarginalMethod method, const Execution& execution) {
  check_state(chains, state);
  const std::size_t rounds = std::min(x_moves.size(), y_moves.size());
  const TheorySteps planned = theory_steps(
      chains.x.n_states(), chains.y.n_states(), chains.gamma, state.horizon);
  const auto distance = [&] {
    return view(state.coupling).dot(view(chains.cost)) / state.weight_sum;
  };
  Distributions current(chains, method);
  SomcotResult result;
  auto done = static_cast<std::int64_t>(state.rounds);
  std::int64_t traced = next_traced(done);
  std::size_t round = 0;
  const Execution within{1, [&](double) {
                           execution.report(static_cast<double>(round) /
                                            static_cast<double>(rounds));
                         }};
  for (; round < rounds; ++round) {
    state.rounds = static_cast<double>(++done);
    const double weight =
        std::sqrt(state.horizon / std::max(state.horizon, state.rounds));
    current.find(state.point, within);
    view(state.coupling) += weight * view(current.marginals.from);
    view(state.y_given_x) += weight * view(current.y_given_x);
    view(state.x_given_y) += weight * view(current.x_given_y);
    state.weight_sum += weight;
    state.square_sum += weight * weight;
    theory_round(chains,
                 {weight * planned.eta, weight * planned.eta_x,
                  weight * planned.eta_y, weight * planned.beta_x,
                  weight * planned.beta_y, weight * planned.beta_flow},
                 x_moves[round], y_moves[round], current, state.point);
    if (done == traced) {
      result.trace.push_back({state.rounds, distance()});
      traced = next_traced(done);
    }
    within.report(0);
  }
  const auto average = [&](std::vector<double> sums) {
    view(sums) /= state.weight_sum;
    return sums;
  };
  result.distance = distance();
  result.coupling = average(state.coupling);
  result.y_given_x = average(state.y_given_x);
  result.x_given_y = average(state.x_given_y);
  result.rounds = state.rounds;
  return result;
}

}  // namespace ergodic
