#include "core/transport/somcot/somcot_minibatch.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "core/transport/somcot/kernels.h"
#include "core/transport/view.h"

namespace ergodic {
namespace {

// These were chosen on the tuning families of tools/bench/somcot_families.R,
// and on its rating matrices.
// Times the root of the samples so far: a batch's size, and the inverse
// temperature in units of the spread of a pair's prices.
constexpr double kBatchPerRoot = 1.0 / 3;
constexpr double kSharpnessPerRoot = 0.09;
// The temperature starts as if after this many samples, so that a short pass is
// not blurred.
constexpr double kHeadStart = 5000;
// That spread is the prices' standard deviation, plus this share of the
// largest.
constexpr double kLargestPriceShare = 0.17;
// A batch corrects about this share of a marginal's relative error, but one
// sample changes a logarithm by at most kLargestJump.
constexpr double kGain = 0.15;
constexpr double kLargestJump = 0.6;
// The share of the plan's own marginal in the size of a constraint.
constexpr double kPlanShare = 0.25;
// Sinkhorn's scalings of a plan before it is rounded.
constexpr int kScalings = 6;
// Added to a sum that may have underflowed, before dividing by it.
constexpr double kLeastSum = 1e-200;

// The next moves of one state, under the frequencies so far. A state that has
// not been left stays put, and has no `moves`.
struct Row {
  // Positions in SeenMoves, and where they lead, by increasing state.
  std::vector<std::size_t> moves;
  std::vector<int> to;
  std::vector<double> chances;
  std::vector<double> log_chances;
  double total = 0;
  // By move, and in all: the current batch. `expected` is the mean of the
  // second.
  std::vector<double> batch;
  double batch_total = 0;
  double expected = 0;
};

// One chain's side of the pass.
class Side {
 public:
  Side(SeenMoves& seen, int n_states, int n_others)
      : seen_(seen), rows_(n_states), n_others_(n_others) {
    for (int state = 0; state < n_states; ++state) rows_[state].to = {state};
    for (std::size_t move = 0; move < seen.from.size(); ++move) enter(move);
    refresh();
  }

  const Row& row(int state) const { return rows_[state]; }
  double& dual(std::size_t move, int other) {
    return seen_.duals[move * n_others_ + other];
  }

  // Makes these moves the batch, and fills it up to `size`.
  void load(const Move* first, const Move* last, double size) {
    for (const Move* move = first; move != last; ++move) {
      Row& row = rows_[move->from];
      ++row.batch_total;
      const std::size_t at = place(row, move->to);
      if (at < row.moves.size() && row.to[at] == move->to) {
        ++row.batch[at];
      } else {
        unseen_.push_back(*move);
      }
    }
    filler_ =
        (size - static_cast<double>(last - first)) / std::max(total_, 1.0);
    for (Row& row : rows_) row.expected = size * (row.total + 1) / (total_ + 1);
  }

  // The gradient in the dual of move `i` of `row`, whose plan gives it `mass`,
  // over the size of its constraint.
  double scaled_gradient(const Row& row, std::size_t i, double mass) const {
    const double chance = row.chances[i];
    const double size = chance + kPlanShare * (mass - chance);
    return (row.batch[i] - row.batch_total * mass +
            filler_ * row.total * (chance - mass)) /
           (row.expected * size / kGain + 1 / kLargestJump);
  }

  // Adds the batch to the frequencies.
  void absorb() {
    for (const Row& row : rows_) {
      for (std::size_t i = 0; i < row.moves.size(); ++i) {
        seen_.counts[row.moves[i]] += row.batch[i];
      }
    }
    for (const Move move : unseen_) {
      const Row& row = rows_[move.from];
      const std::size_t at = place(row, move.to);
      if (at == row.moves.size() || row.to[at] != move.to) {
        seen_.from.push_back(move.from);
        seen_.to.push_back(move.to);
        seen_.counts.push_back(0);
        seen_.duals.resize(seen_.duals.size() + n_others_, 0.0);
        enter(seen_.from.size() - 1);
      }
      ++seen_.counts[row.moves[at]];
    }
    unseen_.clear();
    refresh();
  }

 private:
  static std::size_t place(const Row& row, int to) {
    if (row.moves.empty()) return 0;
    return std::lower_bound(row.to.begin(), row.to.end(), to) - row.to.begin();
  }

  void enter(std::size_t move) {
    Row& row = rows_[seen_.from[move]];
    if (row.moves.empty()) row.to.clear();
    const auto at = static_cast<std::ptrdiff_t>(place(row, seen_.to[move]));
    row.moves.insert(row.moves.begin() + at, move);
    row.to.insert(row.to.begin() + at, seen_.to[move]);
  }

  void refresh() {
    total_ = 0;
    for (Row& row : rows_) {
      row.total = row.batch_total = 0;
      for (const std::size_t move : row.moves) row.total += seen_.counts[move];
      total_ += row.total;
      row.batch.assign(row.moves.size(), 0.0);
      row.chances.assign(row.to.size(), 1.0);
      row.log_chances.assign(row.to.size(), 0.0);
      for (std::size_t i = 0; i < row.moves.size(); ++i) {
        row.chances[i] = seen_.counts[row.moves[i]] / row.total;
        row.log_chances[i] = std::log(row.chances[i]);
      }
    }
  }

  SeenMoves& seen_;
  std::vector<Row> rows_;
  std::size_t n_others_;
  double total_ = 0;
  // What each earlier sample counts for in the current batch.
  double filler_ = 0;
  // Its moves that have no dual yet.
  std::vector<Move> unseen_;
};

// The rounds of a pass.
class Rounds {
 public:
  Rounds(const ChainPair& chains, MinibatchState& state)
      : x(state.x, chains.x.n_states(), chains.y.n_states()),
        y(state.y, chains.y.n_states(), chains.x.n_states()),
        chains_(chains),
        state_(state),
        landed_(chains.n_pairs()) {}

  // One round, on the batches of `size` that both sides have loaded.
  void run(double size, const Execution& execution) {
    state_.samples += size;
    ++state_.rounds;
    sharpness_ = kSharpnessPerRoot * std::sqrt(state_.samples + kHeadStart);
    const double weight = size * state_.samples;
    state_.weight_sum += weight;
    view(state_.coupling) += weight / state_.weight_sum *
                             (view(state_.shares) - view(state_.coupling));
    view(landed_).setZero();
    for (int from_x = chains_.x.n_states(); from_x-- > 0;) {
      if (chains_.n_pairs() > 1000) execution.report(0);
      for (int from_y = chains_.y.n_states(); from_y-- > 0;) {
        step_pair(from_x, from_y);
      }
    }
    // A share that only dwindles would end among the slow denormal numbers.
    for (int pair = 0; pair < chains_.n_pairs(); ++pair) {
      state_.shares[pair] =
          landed_[pair] > 1e-100 ? chains_.gamma * landed_[pair] : 0;
    }
    state_.shares[chains_.start()] += 1 - chains_.gamma;
    x.absorb();
    y.absorb();
  }

  Side x;
  Side y;

 private:
  void step_pair(int from_x, int from_y) {
    const int pair = chains_.pair(from_x, from_y);
    const Row& p = x.row(from_x);
    const Row& q = y.row(from_y);
    const double mean = centre_prices(p, q);
    write_logs(x, p, from_y, by_x_);
    write_logs(y, q, from_x, by_y_);
    const double share = state_.shares[pair];
    make_plan(sharpness_ / price_spread(p, q));
    // The constraints are on mu, so a round counts for more while the pair has
    // more than its usual share.
    const double weight =
        (2 * share + 1e-30) / (share + state_.coupling[pair] + 1e-30);
    step_duals(x, p, from_y, by_x_, weight);
    step_duals(y, q, from_x, by_y_, weight);
    scale_plan(p, q);
    const double price = follow_plan(p, q, share);
    state_.values[pair] = std::clamp((1 - chains_.gamma) * chains_.cost[pair] +
                                         chains_.gamma * (mean + price),
                                     0.0, 1.0);
  }

  // The prices are the values of the next pairs. Effects of one move alone cost
  // every coupling the same, so they are taken out, and the duals need not
  // follow them. Returns what they cost.
  double centre_prices(const Row& p, const Row& q) {
    const std::size_t a = p.to.size();
    const std::size_t b = q.to.size();
    prices_.resize(a * b);
    by_y_.assign(b, 0.0);
    double mean = 0;
    for (std::size_t i = 0; i < a; ++i) {
      const double* values = &state_.values[chains_.pair(p.to[i], 0)];
      double* prices = &prices_[i * b];
      double row_mean = 0;
      for (std::size_t j = 0; j < b; ++j) {
        prices[j] = values[q.to[j]];
        row_mean += q.chances[j] * prices[j];
      }
      for (std::size_t j = 0; j < b; ++j) {
        prices[j] -= row_mean;
        by_y_[j] += p.chances[i] * prices[j];
      }
      mean += p.chances[i] * row_mean;
    }
    for (std::size_t i = 0; i < a; ++i) {
      for (std::size_t j = 0; j < b; ++j) prices_[i * b + j] -= by_y_[j];
    }
    return mean;
  }

  double price_spread(const Row& p, const Row& q) const {
    double largest = 0;
    double variance = 0;
    const double* price = prices_.data();
    for (const double x_chance : p.chances) {
      for (const double y_chance : q.chances) {
        largest = std::max(largest, std::abs(*price));
        variance += x_chance * y_chance * *price * *price;
        ++price;
      }
    }
    return std::sqrt(variance) + kLargestPriceShare * largest + 1e-12;
  }

  // Duals are held in units of the spread.
  void write_logs(Side& side, const Row& row, int other,
                  std::vector<double>& logs) const {
    logs = row.log_chances;
    for (std::size_t i = 0; i < row.moves.size(); ++i) {
      logs[i] += sharpness_ * side.dual(row.moves[i], other);
    }
  }

  // Turns the logarithms in by_x_ and by_y_ into a plan and its marginals.
  void make_plan(double sharpness) {
    const std::size_t a = by_x_.size();
    const std::size_t b = by_y_.size();
    plan_.resize(a * b);
    for (std::size_t i = 0; i < a; ++i) {
      for (std::size_t j = 0; j < b; ++j) {
        plan_[i * b + j] = by_x_[i] + by_y_[j] - sharpness * prices_[i * b + j];
      }
    }
    kernels_.exponentiate(plan_.data(), kernels_.greatest(plan_.data(), a * b),
                          a * b, plan_.data());
    const double scale = 1 / view(plan_).sum();
    by_y_.assign(b, 0.0);
    for (std::size_t i = 0; i < a; ++i) {
      double row_mass = 0;
      for (std::size_t j = 0; j < b; ++j) {
        const double mass = plan_[i * b + j] *= scale;
        row_mass += mass;
        by_y_[j] += mass;
      }
      by_x_[i] = row_mass;
    }
  }

  void step_duals(Side& side, const Row& row, int other,
                  const std::vector<double>& masses, double weight) const {
    for (std::size_t i = 0; i < row.moves.size(); ++i) {
      side.dual(row.moves[i], other) +=
          weight / sharpness_ * side.scaled_gradient(row, i, masses[i]);
    }
  }

  // Gives the plan's rows their chances. Leaves the sums of its columns in
  // by_y_, and what would give them theirs in factors_.
  void scale_plan(const Row& p, const Row& q) {
    const std::size_t b = q.to.size();
    factors_.assign(b, 1.0);
    for (int pass = 0; pass < kScalings; ++pass) {
      std::fill(by_y_.begin(), by_y_.end(), kLeastSum);
      double* row = plan_.data();
      for (const double chance : p.chances) {
        double sum = kLeastSum;
        for (std::size_t j = 0; j < b; ++j) sum += row[j] *= factors_[j];
        const double factor = chance / sum;
        for (std::size_t j = 0; j < b; ++j) by_y_[j] += row[j] *= factor;
        row += b;
      }
      for (std::size_t j = 0; j < b; ++j) factors_[j] = q.chances[j] / by_y_[j];
    }
  }

  // Sends `share` along the scaled plan, and returns its mean price. Columns
  // with too much mass are scaled down, and what is then missing is coupled
  // independently (Altschuler, Weed and Rigollet 2017).
  double follow_plan(const Row& p, const Row& q, double share) {
    const std::size_t b = q.to.size();
    double missing = kLeastSum;
    for (std::size_t j = 0; j < b; ++j) {
      factors_[j] = std::min(factors_[j], 1.0);
      by_y_[j] = std::max(q.chances[j] - by_y_[j], 0.0);
      missing += by_y_[j];
    }
    double price = 0;
    for (std::size_t i = 0; i < p.to.size(); ++i) {
      double* row = &plan_[i * b];
      double left = p.chances[i];
      for (std::size_t j = 0; j < b; ++j) left -= row[j] *= factors_[j];
      const double fill = std::max(left, 0.0) / missing;
      double* landed = &landed_[chains_.pair(p.to[i], 0)];
      for (std::size_t j = 0; j < b; ++j) {
        const double mass = row[j] + fill * by_y_[j];
        price += mass * prices_[i * b + j];
        landed[q.to[j]] += share * mass;
      }
    }
    return price;
  }

  const ChainPair& chains_;
  MinibatchState& state_;
  const RunKernels& kernels_ = run_kernels();
  double sharpness_ = 0;
  std::vector<double> landed_;
  // For one pair: by its two moves, and by each alone.
  std::vector<double> prices_;
  std::vector<double> plan_;
  std::vector<double> by_x_;
  std::vector<double> by_y_;
  std::vector<double> factors_;
};

bool fits(const std::vector<double>& table, std::size_t size, double least) {
  return table.size() == size &&
         std::all_of(table.begin(), table.end(), [least](double value) {
           return value >= least && value < 1e18;
         });
}

bool is_sound(const SeenMoves& seen, int n_states, int n_others) {
  const auto is_state = [n_states](int at) { return at >= 0 && at < n_states; };
  const std::size_t size = seen.from.size();
  return seen.to.size() == size && fits(seen.counts, size, 1) &&
         fits(seen.duals, size * n_others, -1e18) &&
         std::all_of(seen.from.begin(), seen.from.end(), is_state) &&
         std::all_of(seen.to.begin(), seen.to.end(), is_state);
}

void check_state(const ChainPair& chains, const MinibatchState& state) {
  const int n = chains.x.n_states();
  const int m = chains.y.n_states();
  const std::size_t pairs = chains.cost.size();
  if (!(is_sound(state.x, n, m) && is_sound(state.y, m, n) &&
        fits(state.values, pairs, 0) && fits(state.shares, pairs, 0) &&
        fits(state.coupling, pairs, 0) &&
        fits({state.samples, state.rounds}, 2, 0) && state.weight_sum >= 0)) {
    throw std::invalid_argument("The saved iterates are damaged.");
  }
}

}  // namespace

MinibatchState::MinibatchState(const ChainPair& chains)
    : values(chains.cost),
      shares(chains.n_pairs(), 0.0),
      coupling(chains.n_pairs(), 0.0) {
  shares[chains.start()] = 1;
}

SomcotResult somcot_minibatch(const ChainPair& chains,
                              const std::vector<Move>& x_moves,
                              const std::vector<Move>& y_moves,
                              MinibatchState& state,
                              const Execution& execution) {
  check_state(chains, state);
  const std::size_t total = std::max(x_moves.size(), y_moves.size());
  const auto distance = [&] {
    return view(state.coupling).dot(view(chains.cost));
  };
  Rounds rounds(chains, state);
  SomcotResult result;
  std::int64_t traced = next_traced(static_cast<std::int64_t>(state.rounds));
  std::size_t done = 0;
  const Execution within{1, [&](double) {
                           execution.report(static_cast<double>(done) /
                                            static_cast<double>(total));
                         }};
  while (done < total) {
    const std::size_t size = std::clamp<std::size_t>(
        static_cast<std::size_t>(kBatchPerRoot * std::sqrt(state.samples)), 1,
        total - done);
    const auto load = [&](Side& side, const std::vector<Move>& moves) {
      side.load(moves.data() + moves.size() * done / total,
                moves.data() + moves.size() * (done + size) / total,
                static_cast<double>(size));
    };
    load(rounds.x, x_moves);
    load(rounds.y, y_moves);
    rounds.run(static_cast<double>(size), within);
    done += size;
    if (static_cast<std::int64_t>(state.rounds) == traced) {
      result.trace.push_back({state.rounds, distance()});
      traced = next_traced(traced);
    }
    within.report(0);
  }
  result.distance = distance();
  result.coupling = state.coupling;
  result.rounds = state.rounds;
  return result;
}

}  // namespace ergodic
