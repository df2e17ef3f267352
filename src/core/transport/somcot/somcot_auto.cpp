#include "core/transport/somcot/somcot_auto.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "core/transport/discounted.h"
#include "core/transport/somcot/rounding.h"
#include "core/transport/somcot/soft_plan.h"
#include "core/transport/view.h"

namespace ergodic {
namespace {

// The temperature, as a share of the most by which a pair's value exceeded its
// dual bound. Entropy alone leaves an excess of up to log(moves) temperatures.
constexpr double kCooling = 0.05;
// Differences of values under this are rounding error.
constexpr double kRounding = 1e-14;
// Rounds at that level, after which the gap will not close.
constexpr int kMostStalled = 20;
// Duals that are far from their solution are led there through temperatures
// that fall by the first factor, or afresh by the second if that fails.
constexpr double kStageRatio = 8;
constexpr double kSlowStageRatio = 2;

// The plans of all pairs, each with room for as many entries as it has moves.
class Plans {
 public:
  explicit Plans(const ChainPair& chains)
      : chains_(chains),
        sizes_(chains.n_pairs(), 0),
        targets_(n_x_moves(chains) + n_y_moves(chains)),
        masses_(targets_.size()) {}

  // Takes `entries`, whose rows and columns add up to the pair moved to, unless
  // the plan of (x, y) costs less at `values`.
  void offer(int x, int y, const std::vector<PlanEntry>& entries,
             const std::vector<int>& rows, const std::vector<int>& columns,
             const std::vector<double>& values) {
    int& size = sizes_[chains_.pair(x, y)];
    std::size_t at = first(x, y);
    double saving = 0;
    for (int k = 0; k < size; ++k) {
      saving += masses_[at + k] * values[targets_[at + k]];
    }
    for (const PlanEntry& entry : entries) {
      saving -= entry.mass * values[rows[entry.row] + columns[entry.column]];
    }
    if (size > 0 && saving <= 0) return;
    size = static_cast<int>(entries.size());
    for (const PlanEntry& entry : entries) {
      targets_[at] = rows[entry.row] + columns[entry.column];
      masses_[at++] = entry.mass;
    }
  }

  void write_system(SplitSystem& system) const {
    system.reset(chains_.n_pairs(), targets_.size());
    for (int x = 0; x < chains_.x.n_states(); ++x) {
      for (int y = 0; y < chains_.y.n_states(); ++y) {
        const int pair = chains_.pair(x, y);
        const std::size_t at = first(x, y);
        for (int k = 0; k < sizes_[pair]; ++k) {
          system.add(pair, targets_[at + k], masses_[at + k]);
        }
      }
    }
    system.finish(chains_.gamma);
  }

 private:
  std::size_t first(int x, int y) const {
    return x_moves_at(chains_, x, y) + y_moves_at(chains_, x, y);
  }

  const ChainPair& chains_;
  std::vector<int> sizes_;
  std::vector<int> targets_;
  std::vector<double> masses_;
};

std::vector<int> row_sizes(const SparseRows& chain) {
  std::vector<int> sizes(chain.n_states());
  for (int state = 0; state < chain.n_states(); ++state) {
    sizes[state] = chain.size(state);
  }
  return sizes;
}

std::size_t n_duals(const std::vector<int>& x_sizes,
                    const std::vector<int>& y_sizes) {
  std::size_t count = 0;
  for (const int a : x_sizes) {
    for (const int b : y_sizes) count += std::max(std::min(a, b), 0);
  }
  return count;
}

void check_state(const ChainPair& chains, const AutoState& state) {
  const auto sized = [](const std::vector<int>& sizes, int n_states) {
    return static_cast<int>(sizes.size()) == n_states &&
           *std::min_element(sizes.begin(), sizes.end()) >= 0;
  };
  const auto bounded = [](const std::vector<double>& table, std::size_t size) {
    return table.size() == size && (view(table).array().abs() <= 10).all();
  };
  if (!(sized(state.x_sizes, chains.x.n_states()) &&
        sized(state.y_sizes, chains.y.n_states()) &&
        bounded(state.values, chains.cost.size()) &&
        bounded(state.last_values, chains.cost.size()) &&
        bounded(state.duals, n_duals(state.x_sizes, state.y_sizes)) &&
        state.temperature > 0 && state.temperature <= 1)) {
    throw std::invalid_argument("The saved iterates are damaged.");
  }
}

// The first two parts of a round.
class Sweeper {
 public:
  Sweeper(const ChainPair& chains, AutoState& state)
      : chains_(chains), state_(state) {}

  // Offers each pair a new plan, and writes the bound on its value that follows
  // from the duals, if the other values are right.
  void sweep(Plans& plans, std::vector<double>& bounds,
             const Execution& execution) {
    std::vector<int> x_sizes = row_sizes(chains_.x);
    std::vector<int> y_sizes = row_sizes(chains_.y);
    std::vector<double> duals(n_duals(x_sizes, y_sizes), 0.0);
    const double* old = state_.duals.data();
    double* own = duals.data();
    for (int x = 0; x < chains_.x.n_states(); ++x) {
      for (int y = 0; y < chains_.y.n_states(); ++y) {
        const int pair = chains_.pair(x, y);
        if (y == 0 || x_sizes[x] * y_sizes[y] > 1000) {
          execution.report(static_cast<double>(pair) / chains_.n_pairs());
        }
        const bool warm =
            x_sizes[x] == state_.x_sizes[x] && y_sizes[y] == state_.y_sizes[y];
        load(x, y);
        if (warm) std::copy_n(old, rows_.size(), own);
        plans.offer(x, y, find_plan(warm, own), rows_, columns_, state_.values);
        bounds[pair] = (1 - chains_.gamma) * chains_.cost[pair] +
                       chains_.gamma * dual_bound(block_, own);
        old += std::min(state_.x_sizes[x], state_.y_sizes[y]);
        own += rows_.size();
      }
    }
    state_.duals = std::move(duals);
    state_.x_sizes = std::move(x_sizes);
    state_.y_sizes = std::move(y_sizes);
    state_.last_values = state_.values;
    state_.last_temperature = state_.temperature;
  }

 private:
  // The state with fewer moves gives the rows.
  void load(int x, int y) {
    const auto read = [](const SparseRows& chain, int state, int stride,
                         std::vector<int>& offsets, std::vector<double>& mass) {
      offsets.clear();
      mass.clear();
      for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
        offsets.push_back(stride * chain.columns[cell]);
        mass.push_back(chain.values[cell]);
      }
    };
    read(chains_.x, x, chains_.y.n_states(), rows_, block_.rows);
    read(chains_.y, y, 1, columns_, block_.columns);
    if (rows_.size() > columns_.size()) {
      rows_.swap(columns_);
      block_.rows.swap(block_.columns);
    }
    block_.prices.resize(rows_.size() * columns_.size());
    double* price = block_.prices.data();
    for (const int column : columns_) {
      for (const int row : rows_) *price++ = state_.values[row + column];
    }
  }

  // The range of the block's prices, less `earlier` ones if they are given.
  double price_range(const std::vector<double>* earlier) const {
    double least = std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::lowest();
    const double* price = block_.prices.data();
    for (const int column : columns_) {
      for (const int row : rows_) {
        const double change =
            *price++ - (earlier != nullptr ? (*earlier)[row + column] : 0);
        least = std::min(least, change);
        most = std::max(most, change);
      }
    }
    return most - least;
  }

  const std::vector<PlanEntry>& find_plan(bool warm, double* duals) {
    const double range = price_range(nullptr);
    const double last = std::min(state_.temperature, range / 16 + kRounding);
    // An error in the marginals then costs less than the entropy does.
    const auto tolerance = [range](double temperature) {
      return std::clamp(0.5 * temperature / (range + kRounding), kRounding,
                        0.01);
    };
    // A stage that leaves a rare move unfitted may leave its dual too far to go
    // at the next. So a `strict` cooling holds each to the last's tolerance.
    const auto cool = [&](double from, bool strict) {
      const double ratio = strict ? kSlowStageRatio : kStageRatio;
      for (double stage = from / ratio; stage > last * std::sqrt(ratio);
           stage /= ratio) {
        soft_.fit(block_, stage, tolerance(strict ? last : stage), duals);
      }
      return soft_.fit(block_, last, tolerance(last), duals);
    };
    const double drift =
        warm ? std::max(price_range(&state_.last_values),
                        std::min(state_.last_temperature, range / 16))
             : range;
    if (!cool(drift, false)) {
      std::fill_n(duals, rows_.size(), 0.0);
      cool(range, true);
    }
    // Only differences of duals matter, and small ones round least.
    const double offset = duals[0];
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      duals[i] = std::clamp(duals[i] - offset, -10.0, 10.0);
    }
    return rounder_.round(
        block_, soft_.masses(),
        tolerance(last) / static_cast<double>(block_.prices.size()));
  }

  const ChainPair& chains_;
  AutoState& state_;
  PairBlock block_;
  // What each row and each column adds to the index of the pair moved to.
  std::vector<int> rows_;
  std::vector<int> columns_;
  SoftPlan soft_;
  PlanRounder rounder_;
};

}  // namespace

AutoState::AutoState(const ChainPair& chains)
    : values(chains.cost),
      x_sizes(chains.x.n_states(), 0),
      y_sizes(chains.y.n_states(), 0),
      temperature(kCooling * (1 - chains.gamma)) {
  view(values) *= 1 - chains.gamma;
  last_values = values;
}

SomcotResult somcot_auto(const ChainPair& chains, AutoState& state,
                         const AutoSettings& settings,
                         const Execution& execution) {
  check_state(chains, state);
  const double gamma = chains.gamma;
  const int start = chains.start();
  std::vector<double> step_costs(chains.cost);
  view(step_costs) *= 1 - gamma;
  std::vector<double> bounds(chains.n_pairs());
  Plans plans(chains);
  Sweeper sweeper(chains, state);
  SplitSystem system;
  DiscountedSolver solver;
  SomcotResult result;
  // The number of rounds is unknown, so each takes a quarter of the bar that is
  // left.
  double left = 1;
  const Execution within{
      1, [&](double share) { execution.report(1 - left * (1 - share / 4)); }};
  double lower = settings.lower;
  int stalled = 0;
  for (std::int64_t round = 0; round < settings.max_rounds &&
                               !result.converged && stalled < kMostStalled;
       ++round, left *= 0.75) {
    sweeper.sweep(plans, bounds, within);
    // MacQueen's bound, which holds for any values.
    const double excess = (view(state.values) - view(bounds)).maxCoeff();
    lower = std::max(
        lower, bounds[start] - (gamma * excess + kRounding) / (1 - gamma));
    plans.write_system(system);
    solver.solve(system, step_costs, std::max(1e-9 * (1 - gamma), 2e-15),
                 within, state.values);
    view(state.values) = view(state.values).cwiseMax(0).cwiseMin(1);
    result.converged = state.values[start] - lower <= settings.tolerance;
    result.trace.push_back({++state.rounds, state.values[start]});
    const double temperature =
        kCooling *
        std::max({excess, settings.tolerance * (1 - gamma), kRounding});
    // The first values of a call are not those of any plans for these chains.
    if (round > 0) {
      stalled += static_cast<int>(excess < 100 * kRounding);
      state.temperature = temperature;
    } else if (state.rounds > 1) {
      state.temperature = std::min(state.temperature, temperature);
    }
  }
  Occupancy occupancy = solver.occupancy(system, start, gamma, within);
  result.coupling = std::move(occupancy.shares);
  result.distance = view(result.coupling).dot(view(chains.cost));
  result.converged =
      result.distance + occupancy.error - lower <= settings.tolerance;
  result.rounds = state.rounds;
  return result;
}

}  // namespace ergodic
