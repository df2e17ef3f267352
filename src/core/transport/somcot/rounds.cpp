#include "core/transport/somcot/rounds.h"

#include <algorithm>
#include <cmath>

#include "core/transport/somcot/lockstep.h"
#include "core/transport/view.h"

namespace ergodic::somcot {
namespace {

// The part of Steps that concerns one of the three duals.
struct Ascent {
  double beta;
  double radius;
  double least_scale;
  double weight;
  bool adaptive;
};

// One step of `dual`, whose constraint asks for the mass `want` and has the
// mass `have`. Gives the value at which the primal gradients are taken.
ERGODIC_INLINE Lanes ascend(Dual& dual, const Lanes& want, const Lanes& have,
                            const Ascent& ascent) {
  Lanes change = ascent.beta * (want - have);
  if (ascent.adaptive) {
    dual.scale = max(dual.scale, 0.5 * (want + have));
    change = change / (dual.scale + ascent.least_scale);
  }
  const Lanes old = dual.value;
  dual.value = clip(old + change, ascent.radius);
  dual.sum += ascent.weight * dual.value;
  return ascent.adaptive ? 2 * dual.value - old : old;
}

// One step of a conditional, short of normalising it.
ERGODIC_INLINE void descend(Primal& conditional, const Lanes& exponent,
                            double weight) {
  conditional.sum += weight * conditional.value;
  conditional.value = conditional.value * clipped_exp(exponent);
}

}  // namespace

Rounds::Rounds(Saddle& saddle, int threads)
    : saddle_(saddle),
      flow_factors_(saddle.inflow.size()),
      inflows_(saddle.n_parts(), flow_factors_),
      row_sums_(saddle.n()) {
  const std::size_t widest = saddle.strips.front().n_slots;
  scratch_.assign(
      std::clamp(threads, 1, saddle.n_parts()),
      {scratch_table<Column>(widest), scratch_table<Lanes>(widest * saddle.n()),
       scratch_table<Lanes>(widest * saddle.n()),
       scratch_table<Lanes>(saddle.n())});
}

ERGODIC_INLINE void Rounds::step_flow_duals() {
  const Steps steps = steps_;
  const int n = saddle_.n();
  const double gamma = saddle_.chains.gamma;
  const double share = 1 / saddle_.total;
  const Ascent ascent{steps.beta_flow, flow_radius(gamma),
                      steps.least_flow_scale + kTiny, steps.weight,
                      steps.adaptive};
  Pair* pair = saddle_.pairs.data();
  for (const Strip& strip : saddle_.strips) {
    for (int x = 0; x < n; ++x, ++pair) {
      const auto lands = [&](int lane) {
        return lane < strip.n_lanes
                   ? saddle_.inflow[saddle_.by_y(x, strip.state[lane])]
                   : 0;
      };
      const Lanes inflow(
          Lanes::Doubles{lands(0), lands(1), lands(2), lands(3)});
      // Mass that stays put is on both sides of the constraint. Left in, it
      // would shrink the steps at sticky and absorbing pairs.
      const Lanes want = pair->source + gamma * share * (inflow - pair->stay);
      const Lanes have = share * (pair->flow.marginal - gamma * pair->stay);
      pair->flow_ahead = ascend(pair->flow, want, have, ascent);
      pair->coupling_sum += steps.weight * share * pair->flow.marginal;
      const Lanes factor = clipped_exp(-steps.eta * gamma * pair->flow_ahead);
      for (int lane = 0; lane < strip.n_lanes; ++lane) {
        flow_factors_[saddle_.by_y(x, strip.state[lane])] = factor[lane];
      }
    }
  }
  saddle_.weight_sum += steps.weight;
}

// Steps alpha_x, alpha_y and the conditionals, and leaves the factors for mu.
ERGODIC_INLINE void Rounds::step_move_duals(int x, int n_slots,
                                            const StripTables& tables,
                                            Scratch& scratch) {
  const Steps steps = steps_;
  const double share = 1 / saddle_.total;
  Ascent ascent{steps.beta_x, move_radius(saddle_.chains.gamma), kTiny,
                steps.weight, steps.adaptive};
  Pair& pair = tables.pairs[x];

  const Lanes shared = pair.flow_ahead - pair.cost + saddle_.centre;
  const int first = saddle_.chains.x.begin(x);
  const int n_moves = saddle_.chains.x.size(x);
  const MoveWeights* moves = &saddle_.x_moves[first];
  Lanes* row_factors = scratch.row_factors.data();
  Lanes gradient;
  for (int k = 0; k < n_moves; ++k) {
    Dual& dual = tables.x_duals[first + k];
    const Lanes ahead = ascend(dual, moves[k].occupancy * pair.y_given_x.value,
                               share * dual.marginal, ascent);
    gradient += moves[k].pull * ahead;
    row_factors[k] = shared + ahead;
  }
  descend(pair.y_given_x, -steps.eta_x * gradient, steps.weight);

  Column* columns = scratch.columns.data();
  Dual* y_duals = tables.y_duals + static_cast<std::size_t>(x) * n_slots;
  ascent.beta = steps.beta_y;
  gradient = 0;
  for (int k = 0; k < n_slots; ++k) {
    const Lanes ahead =
        ascend(y_duals[k], columns[k].occupancy * pair.x_given_y.value,
               share * y_duals[k].marginal, ascent);
    gradient += columns[k].pull * ahead;
    columns[k].factor = ahead;
    columns[k].marginal = 0;
  }
  descend(pair.x_given_y, -steps.eta_y * gradient, steps.weight);

  for (int k = 0; k < n_moves; ++k) {
    row_factors[k] = share * clipped_exp(steps.eta * row_factors[k]);
  }
  for (int k = 0; k < n_slots; ++k) {
    columns[k].factor = clipped_exp(steps.eta * columns[k].factor);
  }
}

ERGODIC_INLINE void Rounds::step_mu(int x, int n_slots,
                                    const StripTables& tables,
                                    Scratch& scratch) {
  const SparseRows& chain = saddle_.chains.x;
  const Lanes weight = steps_.weight / saddle_.total;
  const std::size_t width = n_slots;
  Column* columns = scratch.columns.data();
  Lanes outflow;
  for (int i = chain.begin(x); i < chain.end(x); ++i) {
    const Lanes factor = scratch.row_factors[i - chain.begin(x)];
    const Lanes floor = steps_.floor * saddle_.x_moves[i].chance;
    Primal* mu = tables.mu + i * width;
    const Lanes* next_factors = &scratch.next_factors[chain.columns[i] * width];
    Lanes* landed = &scratch.landed[chain.columns[i] * width];
    Lanes marginal;
    for (std::size_t k = 0; k < width; ++k) {
      const Lanes old = mu[k].value;
      const Lanes mass =
          max(old * factor * (columns[k].factor * next_factors[k]),
              floor * columns[k].chance);
      mu[k].value = mass;
      mu[k].sum += weight * old;
      marginal += mass;
      columns[k].marginal += mass;
      landed[k] += mass;
    }
    tables.x_duals[i].marginal = marginal;
    outflow += marginal;
  }
  tables.pairs[x].flow.marginal = outflow;
  for (std::size_t k = 0; k < width; ++k) {
    tables.y_duals[x * width + k].marginal = columns[k].marginal;
  }
}

ERGODIC_INLINE void Rounds::step_strip(int index, Scratch& scratch,
                                       std::vector<double>& inflow,
                                       const Worker& worker) {
  const Strip& strip = saddle_.strips[index];
  const StripTables tables = saddle_.tables(index);
  const int n = saddle_.n();
  const std::size_t width = strip.n_slots;
  for (std::size_t k = 0; k < width; ++k) {
    const double* factors[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const MoveWeights& move = saddle_.y_moves[tables.slots[k].cell[lane]];
      scratch.columns[k].occupancy[lane] = move.occupancy;
      scratch.columns[k].pull[lane] = move.pull;
      scratch.columns[k].chance[lane] = move.chance;
      factors[lane] = &flow_factors_[saddle_.by_y(0, tables.slots[k].to[lane])];
    }
    Lanes* next_factors = &scratch.next_factors[k];
    for (int x = 0; x < n; ++x) {
      next_factors[x * width].values = Lanes::Doubles{
          factors[0][x], factors[1][x], factors[2][x], factors[3][x]};
    }
  }
  std::fill_n(scratch.landed.data(), n * width, Lanes());
  for (int turn = 0; turn < n; ++turn) {
    const int x = backwards_ ? n - 1 - turn : turn;
    step_move_duals(x, strip.n_slots, tables, scratch);
    step_mu(x, strip.n_slots, tables, scratch);
    const int loop = saddle_.chains.x.find(x, x);
    for (int lane = 0; loop >= 0 && lane < strip.n_lanes; ++lane) {
      if (strip.loop[lane] < 0) continue;
      tables.pairs[x].stay[lane] =
          tables.mu[loop * width + strip.loop[lane]].value[lane];
    }
  }
  for (std::size_t k = 0; k < width; ++k) {
    const Lanes* landed = &scratch.landed[k];
    for (int lane = 0; lane < strip.n_lanes; ++lane) {
      double* sums = &inflow[saddle_.by_y(0, tables.slots[k].to[lane])];
      for (int x = 0; x < n; ++x) sums[x] += landed[x * width][lane];
    }
  }
  worker.checkpoint();
}

ERGODIC_INLINE void Rounds::step_part(int part, const Worker& worker) {
  view(inflows_[part]).setZero();
  for (int strip = saddle_.part_ends[part]; strip < saddle_.part_ends[part + 1];
       ++strip) {
    step_strip(strip, scratch_[worker.id], inflows_[part], worker);
  }
}

ERGODIC_INLINE void Rounds::normalise() {
  const int n = saddle_.n();
  view(saddle_.inflow).setZero();
  for (const std::vector<double>& part : inflows_) {
    view(saddle_.inflow) += view(part);
  }
  saddle_.total = view(saddle_.inflow).sum();
  if (steps_.eta > 0) saddle_.centre -= std::log(saddle_.total) / steps_.eta;

  std::fill(row_sums_.begin(), row_sums_.end(), 0);
  for (std::size_t first = 0; first < saddle_.pairs.size(); first += n) {
    for (int x = 0; x < n; ++x) {
      row_sums_[x] += saddle_.pairs[first + x].y_given_x.value;
    }
  }
  for (Lanes& sum : row_sums_) sum = 1 / sum.sum();
  Pair* pairs = saddle_.pairs.data();
  for (const Strip& strip : saddle_.strips) {
    Lanes floor;
    for (int lane = 0; lane < strip.n_lanes; ++lane) floor[lane] = steps_.floor;
    Lanes sum = kTiny;
    for (int x = 0; x < n; ++x) sum += pairs[x].x_given_y.value;
    const Lanes share = 1 / sum;
    for (int x = 0; x < n; ++x, ++pairs) {
      pairs->x_given_y.value = max(pairs->x_given_y.value * share, floor);
      pairs->y_given_x.value =
          max(pairs->y_given_x.value * row_sums_[x], floor);
    }
  }
}

void Rounds::run(std::int64_t n_rounds, const Plan& plan,
                 const Execution& execution) {
  const Instructions instructions = saddle_.instructions;
  const auto begin = [&](std::int64_t round) {
    if (round == n_rounds) return;
    steps_ = plan(round);
    backwards_ = !backwards_;
    with_instructions(instructions, [&] { step_flow_duals(); });
  };
  begin(0);
  in_lockstep(
      n_rounds, saddle_.n_parts(),
      {static_cast<int>(scratch_.size()), execution.poll},
      [&](int part, const Worker& worker) {
        with_instructions(instructions, [&] { step_part(part, worker); });
      },
      [&](std::int64_t round) {
        with_instructions(instructions, [&] { normalise(); });
        begin(round + 1);
        return true;
      });
}

void Rounds::measure(const Execution& execution) {
  run(
      1, [](std::int64_t) { return Steps{}; }, execution);
}

}  // namespace ergodic::somcot
