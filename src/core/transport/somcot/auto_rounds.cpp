#include "core/transport/somcot/auto_rounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/transport/discounted.h"
#include "core/transport/view.h"

namespace ergodic {
namespace {

// What a relative residual of 1 adds to the primal step times its dual: for
// good, and for this round alone. Linearised, a round is stable while the sum
// of (ascent + 2 lead) times each constraint's squared norm is under 4. The
// norms are at most 4 for the flow, and 3 for the two others together.
struct Gains {
  double ascent;
  double lead;
};
constexpr Gains kMoveGains{0.125, 0.125};
constexpr Gains kFlowGains{0.25, 0.2};

// Masses under this are too small to steer by. A pair with less keeps a stale
// dual, and comes back with a jolt if it is needed again, so the floor is low.
constexpr double kLeastMass = 1e-16;

std::array<std::vector<double>*, 9> variables(SaddlePoint& point) {
  return {&point.logs.x_moves, &point.logs.y_moves,  &point.logs.from,
          &point.logs.to,      &point.duals.x_moves, &point.duals.y_moves,
          &point.duals.from,   &point.log_y_given_x, &point.log_x_given_y};
}

}  // namespace

AutoRounds::AutoRounds(const ChainPair& chains, MarginalMethod method)
    : chains_(chains),
      x_share_(state_occupancy(chains.x, chains.start_x, chains.gamma).shares),
      y_share_(state_occupancy(chains.y, chains.start_y, chains.gamma).shares),
      point_(chains),
      current_(chains, method),
      targets_(std::max(chains.n_pairs(), chains.y.n_cells())),
      sums_(chains),
      residual_sums_(chains) {
  start_independent();
}

// The product of the two occupancies meets all but the flow constraint.
void AutoRounds::start_independent() {
  const auto copy_logs = [](const SparseRows& chain, int state, double* to) {
    for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
      *to++ = std::log(chain.values[cell]);
    }
  };
  for (int x = 0; x < chains_.x.n_states(); ++x) {
    for (int y = 0; y < chains_.y.n_states(); ++y) {
      const int pair = chains_.pair(x, y);
      point_.log_y_given_x[pair] = std::log(y_share_[y] + 1e-12);
      point_.log_x_given_y[pair] = std::log(x_share_[x] + 1e-12);
      point_.logs.from[pair] =
          point_.log_y_given_x[pair] + point_.log_x_given_y[pair];
      copy_logs(chains_.x, x, &point_.logs.x_moves[x_moves_at(chains_, x, y)]);
      copy_logs(chains_.y, y, &point_.logs.y_moves[y_moves_at(chains_, x, y)]);
    }
  }
}

// Steps the constraints of `table` from `first`, whose targets are ready.
void AutoRounds::step(const StepRule& rule, Table table, std::size_t first,
                      std::size_t size) {
  const double* masses = &(current_.marginals.*table)[first];
  if (remembering_) {
    view(&(residual_sums_.*table)[first], size) +=
        view(targets_.data(), size) - view(masses, size);
  }
  kernels_.relative_step(
      rule, masses, targets_.data(),
      {&(point_.duals.*table)[first], &(point_.logs.*table)[first], size});
}

// A conditional's gradient is divided by the occupancy of its state. The inner
// loops run over y, because rows may be very short.
void AutoRounds::step_x_moves(const StepRule& rule, int x) {
  const std::size_t a = chains_.x.size(x);
  const std::size_t m = chains_.y.n_states();
  const double* chances = &chains_.x.values[chains_.x.begin(x)];
  const double* conditional = &current_.y_given_x[chains_.pair(x, 0)];
  double* logs = &point_.log_y_given_x[chains_.pair(x, 0)];
  double* targets = targets_.data();
  for (std::size_t i = 0; i < a; ++i) {
    const double share = x_share_[x] * chances[i];
    for (std::size_t y = 0; y < m; ++y)
      targets[y * a + i] = share * conditional[y];
  }
  step(rule, &CouplingTables::x_moves, x_moves_at(chains_, x, 0), a * m);
  for (std::size_t i = 0; i < a; ++i) {
    const double weight = rule.eta * chances[i];
    for (std::size_t y = 0; y < m; ++y) logs[y] -= weight * targets[y * a + i];
  }
}

void AutoRounds::step_y_moves(const StepRule& rule, int x) {
  const int m = chains_.y.n_states();
  const int* ends = chains_.y.offsets.data() + 1;
  const double* chances = chains_.y.values.data();
  const double* conditional = &current_.x_given_y[chains_.pair(x, 0)];
  double* logs = &point_.log_x_given_y[chains_.pair(x, 0)];
  double* targets = targets_.data();
  for (int y = 0, cell = 0; y < m; ++y) {
    const double share = y_share_[y] * conditional[y];
    for (; cell < ends[y]; ++cell) targets[cell] = share * chances[cell];
  }
  step(rule, &CouplingTables::y_moves, y_moves_at(chains_, x, 0),
       chains_.y.n_cells());
  for (int y = 0, cell = 0; y < m; ++y) {
    double gradient = 0;
    for (; cell < ends[y]; ++cell) gradient += chances[cell] * targets[cell];
    logs[y] -= rule.eta * gradient;
  }
}

void AutoRounds::step_flow(const StepRule& rule) {
  const double gamma = chains_.gamma;
  Eigen::Map<Vector> values = view(targets_.data(), chains_.cost.size());
  values = gamma * view(current_.marginals.to);
  values[chains_.start()] += 1 - gamma;
  step(rule, &CouplingTables::from, 0, chains_.cost.size());
  view(point_.logs.from) -= rule.eta * view(chains_.cost);
  view(point_.logs.to) -= rule.eta * gamma * values;
}

const Distributions& AutoRounds::round(double eta, bool remembered,
                                       const Execution& execution) {
  const auto rule = [eta](Gains gains, double radius) {
    return StepRule{eta, gains.ascent / eta, radius, gains.lead / eta,
                    kLeastMass};
  };
  remembering_ = remembered;
  current_.find(point_, execution);
  const StepRule moves = rule(kMoveGains, move_radius(chains_.gamma));
  for (int x = 0; x < chains_.x.n_states(); ++x) {
    step_x_moves(moves, x);
    step_y_moves(moves, x);
  }
  step_flow(rule(kFlowGains, flow_radius(chains_.gamma)));
  if (remembered) {
    ++n_remembered_;
    const auto from = variables(point_);
    const auto to = variables(sums_);
    for (std::size_t i = 0; i < from.size(); ++i)
      view(*to[i]) += view(*from[i]);
  }
  return current_;
}

// Averaging logarithms keeps mu a product of four tables.
double AutoRounds::restart() {
  std::swap(point_, sums_);
  for (std::vector<double>* table : variables(point_))
    view(*table) /= n_remembered_;
  for (std::vector<double>* table : variables(sums_)) view(*table).setZero();
  double violation = 0;
  for (const Table table : {&CouplingTables::x_moves, &CouplingTables::y_moves,
                            &CouplingTables::from}) {
    violation += view(residual_sums_.*table).lpNorm<1>() / n_remembered_;
    view(residual_sums_.*table).setZero();
  }
  n_remembered_ = 0;
  return violation / (1 - chains_.gamma);
}

}  // namespace ergodic
