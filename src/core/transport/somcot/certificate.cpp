#include "core/transport/somcot/certificate.h"

#include <algorithm>
#include <vector>

#include "core/transport/discounted.h"
#include "core/transport/somcot/iterates.h"
#include "core/transport/somcot/lockstep.h"
#include "core/transport/view.h"

namespace ergodic::somcot {
namespace {

constexpr double kHuge = 1e290;
// Sweeps stop when the bounds could move by less than this.
constexpr double kLeastGain = 1e-4;

// The expected discounted sum of `rewards` under `chain`, from each state.
std::vector<double> discounted_sums(const SparseRows& chain, double gamma,
                                    const std::vector<double>& rewards,
                                    const Execution& execution) {
  std::vector<double> sums = rewards;
  DiscountedSolver().solve(discounted_system(chain, gamma), rewards, 1e-9,
                           execution, sums);
  return sums;
}

// The plans are kept in the sums of mu, and the potentials in those of alpha_x.
class Certificate {
 public:
  Certificate(Saddle& saddle, const ChainPair& chains,
              const Execution& execution)
      : saddle_(saddle),
        x_chances_(on_support(saddle.chains.x, chains.x)),
        y_chances_(saddle.slots.size()),
        low_(chains.n_pairs()),
        next_low_(low_),
        next_high_(low_) {
    const std::vector<double> chances = on_support(saddle.chains.y, chains.y);
    for (std::size_t k = 0; k < y_chances_.size(); ++k) {
      for (int lane = 0; lane < kLanes; ++lane) {
        y_chances_[k][lane] = chances[saddle.slots[k].cell[lane]];
      }
    }
    start_from_duals(chains, chances, execution);
    high_ = low_;
  }

  // For one x' and one slot, gamma times the two tables W.
  struct Prices {
    Lanes low, high;
  };
  struct Scratch {
    std::vector<Prices> prices;
    std::vector<Lanes> by_slot, barred, by_move;
  };

  Scratch new_scratch() const {
    const std::size_t widest = saddle_.strips.front().n_slots;
    const std::vector<Lanes> by_slot = scratch_table<Lanes>(widest);
    return {scratch_table<Prices>(widest * saddle_.n()), by_slot, by_slot,
            scratch_table<Lanes>(saddle_.n())};
  }

  ERGODIC_INLINE void sweep(int index, bool first, Scratch& scratch) {
    const Strip& strip = saddle_.strips[index];
    const StripTables tables = saddle_.tables(index);
    const std::size_t width = strip.n_slots;
    for (std::size_t k = 0; k < width; ++k) {
      const std::array<int, kLanes>& to = tables.slots[k].to;
      for (int lane = 0; lane < kLanes; ++lane) {
        const bool open = y_chances_[strip.first_slot + k][lane] > 0;
        scratch.barred[k][lane] = open ? 0 : kHuge;
      }
      for (int x = 0; x < saddle_.n(); ++x) {
        const auto price = [&](const std::vector<double>& table) {
          const auto at = [&](int lane) {
            return table[saddle_.by_y(x, to[lane])];
          };
          return saddle_.chains.gamma *
                 Lanes(Lanes::Doubles{at(0), at(1), at(2), at(3)});
        };
        scratch.prices[x * width + k] = {price(low_), price(high_)};
      }
    }
    for (int x = 0; x < saddle_.n(); ++x) {
      if (first) round_plan(x, strip, tables, scratch);
      const Prices next = step(x, strip, tables, scratch);
      for (int lane = 0; lane < strip.n_lanes; ++lane) {
        next_low_[saddle_.by_y(x, strip.state[lane])] = next.low[lane];
        next_high_[saddle_.by_y(x, strip.state[lane])] = next.high[lane];
      }
    }
  }

  // Narrows `best` by the sweep that has just ended. Gives how far both bounds
  // could still move, if the plans and the potentials stayed as they are.
  double finish_sweep(Bounds& best) {
    const ChainPair& chains = saddle_.chains;
    const double gamma = chains.gamma;
    const std::size_t start = saddle_.by_y(chains.start_x, chains.start_y);
    const double rounding = 1e-14 * (saddle_.n() + saddle_.m()) / (1 - gamma);
    const auto bracket = [&](std::vector<double>& before,
                             std::vector<double>& after) {
      const auto change = view(after) - view(before);
      const double middle = (1 - gamma) * after[start];
      const Bounds ends{middle + gamma * change.minCoeff() - rounding,
                        middle + gamma * change.maxCoeff() + rounding};
      before.swap(after);
      return ends;
    };
    const Bounds low = bracket(low_, next_low_);
    const Bounds high = bracket(high_, next_high_);
    best = {std::max(best.lower, low.lower), std::min(best.upper, high.upper)};
    return (low.upper - low.lower) + (high.upper - high.lower);
  }

 private:
  // The duals are those of another cost: the true one, less a function of x
  // and a function of y, which are the mean gradients of the conditionals. So
  // the discounted sums of those functions are added back.
  void start_from_duals(const ChainPair& chains,
                        const std::vector<double>& y_chances,
                        const Execution& execution) {
    const SparseRows& x_support = saddle_.chains.x;
    const SparseRows& y_support = saddle_.chains.y;
    std::vector<double> x_shift(saddle_.n());
    std::vector<double> y_shift(saddle_.m());
    for (int y = 0; y < saddle_.m(); ++y) {
      const int lane = saddle_.lane(y);
      for (int x = 0; x < saddle_.n(); ++x) {
        const Pair& pair = saddle_.pair(x, y);
        for (int i = x_support.begin(x); i < x_support.end(x); ++i) {
          x_shift[x] += pair.y_given_x.value[lane] * x_chances_[i] *
                        saddle_.x_dual(i, y).value[lane];
        }
        for (int j = y_support.begin(y); j < y_support.end(y); ++j) {
          y_shift[y] += pair.x_given_y.value[lane] * y_chances[j] *
                        saddle_.y_dual(x, y, j).value[lane];
        }
      }
    }
    const double gamma = chains.gamma;
    x_shift = discounted_sums(chains.x, gamma, x_shift, execution);
    y_shift = discounted_sums(chains.y, gamma, y_shift, execution);
    for (int y = 0; y < saddle_.m(); ++y) {
      const int lane = saddle_.lane(y);
      for (int x = 0; x < saddle_.n(); ++x) {
        low_[saddle_.by_y(x, y)] =
            saddle_.pair(x, y).flow.value[lane] + x_shift[x] + y_shift[y];
        for (int i = x_support.begin(x); i < x_support.end(x); ++i) {
          Dual& dual = saddle_.x_dual(i, y);
          dual.sum[lane] = dual.value[lane] +
                           gamma * (x_shift[x_support.columns[i]] - x_shift[x]);
        }
      }
    }
    // Constants change neither bound. Limits keep rounding errors small.
    const double limit = 4 / (1 - gamma);
    const double level = low_[saddle_.by_y(chains.start_x, chains.start_y)];
    for (double& value : low_) value = std::clamp(value - level, -limit, limit);
    for (Dual& dual : saddle_.x_duals) dual.sum = clip(dual.sum, 3 * limit);
  }

  // Makes each plan at `x` a coupling of its two rows. Rows and then columns
  // with too much mass are scaled down, and the rest is filled in
  // independently.
  ERGODIC_INLINE void round_plan(int x, const Strip& strip,
                                 const StripTables& tables, Scratch& scratch) {
    const std::size_t width = strip.n_slots;
    const std::size_t height = saddle_.chains.x.size(x);
    const double* rows = &x_chances_[saddle_.chains.x.begin(x)];
    const Lanes* columns = &y_chances_[strip.first_slot];
    Primal* block = tables.mu + saddle_.chains.x.begin(x) * width;
    Lanes* by_column = scratch.by_slot.data();
    Lanes* by_row = scratch.by_move.data();
    Lanes total = kTiny;
    for (std::size_t i = 0; i < height; ++i) {
      by_row[i] = kTiny;
      for (std::size_t k = 0; k < width; ++k) {
        by_row[i] += block[i * width + k].value;
      }
      total += by_row[i];
    }
    for (std::size_t i = 0; i < height; ++i) {
      by_row[i] = min(rows[i] / by_row[i], 1 / total);
    }
    Lanes missing = kTiny;
    for (std::size_t k = 0; k < width; ++k) {
      Lanes sum;
      for (std::size_t i = 0; i < height; ++i) {
        sum += block[i * width + k].value * by_row[i];
      }
      const Lanes factor = min(columns[k] / (sum + kTiny), 1);
      for (std::size_t i = 0; i < height; ++i) {
        Primal& entry = block[i * width + k];
        entry.sum = entry.value * by_row[i] * factor;
      }
      missing += by_column[k] = max(columns[k] - sum, 0);
    }
    for (std::size_t k = 0; k < width; ++k) {
      by_column[k] = by_column[k] / missing;
    }
    for (std::size_t i = 0; i < height; ++i) {
      Primal* row = block + i * width;
      Lanes left = rows[i];
      for (std::size_t k = 0; k < width; ++k) left = left - row[k].sum;
      left = max(left, 0);
      for (std::size_t k = 0; k < width; ++k) row[k].sum += left * by_column[k];
    }
  }

  // A lower and an upper bound on TW at the pairs of `x`.
  ERGODIC_INLINE Prices step(int x, const Strip& strip,
                             const StripTables& tables, Scratch& scratch) {
    const SparseRows& support = saddle_.chains.x;
    const std::size_t width = strip.n_slots;
    Prices next{tables.pairs[x].cost, tables.pairs[x].cost};
    Lanes* y_potentials = scratch.by_slot.data();
    std::fill_n(y_potentials, width, kHuge);
    for (int i = support.begin(x); i < support.end(x); ++i) {
      if (x_chances_[i] == 0) continue;
      const Prices* prices = &scratch.prices[support.columns[i] * width];
      const Primal* plan = tables.mu + i * width;
      const Lanes potential = tables.x_duals[i].sum;
      Lanes paid;
      for (std::size_t k = 0; k < width; ++k) {
        paid += plan[k].sum * prices[k].high;
        y_potentials[k] = min(y_potentials[k], prices[k].low - potential);
      }
      next.high += paid;
    }
    for (std::size_t k = 0; k < width; ++k) {
      next.low += y_chances_[strip.first_slot + k] * y_potentials[k];
      y_potentials[k] = y_potentials[k] - scratch.barred[k];
    }
    for (int i = support.begin(x); i < support.end(x); ++i) {
      if (x_chances_[i] == 0) continue;
      const Prices* prices = &scratch.prices[support.columns[i] * width];
      Lanes potential = kHuge;
      for (std::size_t k = 0; k < width; ++k) {
        potential = min(potential, prices[k].low - y_potentials[k]);
      }
      tables.x_duals[i].sum = potential;
      next.low += x_chances_[i] * potential;
    }
    return next;
  }

  Saddle& saddle_;
  // By cell of the support, and by slot.
  std::vector<double> x_chances_;
  std::vector<Lanes> y_chances_;
  // By y: the two tables W, before and after a sweep.
  std::vector<double> low_, high_, next_low_, next_high_;
};

}  // namespace

Bounds certify(Saddle& saddle, const ChainPair& chains, int n_sweeps,
               const Execution& execution) {
  Certificate certificate(saddle, chains, execution);
  std::vector<Certificate::Scratch> scratch(
      std::clamp(execution.threads, 1, saddle.n_parts()),
      certificate.new_scratch());
  Bounds best;
  bool first = true;
  in_lockstep(
      n_sweeps, saddle.n_parts(), execution,
      [&](int part, const Worker& worker) {
        for (int strip = saddle.part_ends[part];
             strip < saddle.part_ends[part + 1]; ++strip) {
          with_instructions(saddle.instructions, [&] {
            certificate.sweep(strip, first, scratch[worker.id]);
          });
          worker.checkpoint();
        }
      },
      [&](std::int64_t) {
        first = false;
        const double slack = certificate.finish_sweep(best);
        return slack > std::max(kLeastGain, (best.upper - best.lower) / 3);
      });
  return best;
}

}  // namespace ergodic::somcot
