#include "core/rearrange/order_plan.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/rearrange/fixed_margins.h"
#include "core/rearrange/key_ranks.h"
#include "core/rearrange/path_shuffle.h"

namespace ergodic {
namespace {

// With fewer moves than this for each history, a run alone has too few
// rearrangements, and by default runs are pooled.
constexpr double kAmpleVisits = 50;

// The share of the moves that drawing counts may leave in place. Past
// kManyMoves a pass over the paths is slow enough to be worth some power.
constexpr double kMostHeld = 0.01;
constexpr double kMostHeldOfMany = 0.2;
constexpr int kManyMoves = 50000;

// A class for each run, within which runs may trade their futures. One that was
// absorbed, or whose path resumes after a gap, has its last state in the
// likelihood, so it trades only with runs that end likewise.
std::vector<int> trading_classes(const Runs& runs, int order) {
  std::vector<int> classes(runs.n_runs());
  if (order == 0) return classes;
  const std::vector<bool> absorbed = absorbed_runs(runs);
  for (int run = 0; run < runs.n_runs(); ++run) {
    if (absorbed[run] || runs.sources[run].resumes) {
      classes[run] = 1 + runs.end(run);
    }
  }
  return classes;
}

// Gives each of `classes` as many slots as its longest run has moves. Class c
// owns the slots from result[c] up to result[c + 1].
std::vector<int> class_slots(const Runs& runs,
                             const std::vector<int>& classes) {
  std::vector<int> slots(2 + *std::max_element(classes.begin(), classes.end()));
  for (int run = 0; run < runs.n_runs(); ++run) {
    int& longest = slots[classes[run] + 1];
    longest = std::max(longest, runs.n_moves(run));
  }
  std::partial_sum(slots.begin(), slots.end(), slots.begin());
  return slots;
}

// Deals the successors of each history anew.
//
// Unless `pooled`, it deals within each run, and leaves the last successor of
// every word in place. Those last exits form a tree that leads to the run's
// end, so every deal is again one unbroken path (the BEST theorem). If
// `pooled`, it deals among the runs of a class that have as many moves to go.
FixedMargins successor_margins(const Runs& runs, int order,
                               const HistoryTables& tables, bool pooled) {
  const std::vector<int> classes = trading_classes(runs, order);
  const std::vector<int> slots = class_slots(runs, classes);
  FixedMargins margins{{}, {}, TableCounts(tables.n_cells)};
  std::vector<int> dealt;
  std::vector<std::int64_t> keys;
  dealt.reserve(runs.size());
  keys.reserve(runs.size());
  std::vector<int> last_run_of_word(runs.n_edges(), -1);
  for (int run = 0; run < runs.n_runs(); ++run) {
    const int last = runs.offsets[run + 1] - 1;
    for (int at = last; at > runs.offsets[run]; --at) {
      if (!pooled &&
          std::exchange(last_run_of_word[runs.edges[at - 1]], run) != run) {
        ++margins.fixed[tables.cell(runs, at)];
        continue;
      }
      const std::int64_t among = pooled ? slots[classes[run]] + last - at : run;
      keys.push_back(among * runs.n_nodes + runs.from[runs.edges[at]]);
      dealt.push_back(at);
    }
  }
  const std::vector<int> sets = rank_keys(keys).ranks;
  const auto margin = [&](const std::vector<int>& place_of_edge, int back) {
    for (std::size_t i = 0; i < dealt.size(); ++i) {
      keys[i] = std::int64_t{sets[i]} * tables.n_cells +
                place_of_edge[runs.edges[dealt[i] - back]];
    }
    const KeyRanks entries = rank_keys(keys);
    std::vector<std::int64_t> totals(entries.n_distinct());
    for (const int entry : entries.ranks) ++totals[entry];
    Margin result;
    for (int i = 0; i < entries.n_distinct(); ++i) {
      if (i > 0 && entries.distinct[i] / tables.n_cells !=
                       entries.distinct[i - 1] / tables.n_cells) {
        result.close_set();
      }
      result.add(static_cast<int>(entries.distinct[i] % tables.n_cells),
                 totals[i]);
    }
    result.close_set();
    return result;
  };
  margins.rows = margin(tables.layout.rows, 1);
  margins.columns = margin(tables.layout.columns, 0);
  return margins;
}

}  // namespace

OrderPlan plan_order_test(const Runs& runs, int order,
                          std::optional<bool> pool) {
  const double moves = runs.size();
  const double n_runs = runs.n_runs();
  const bool pooled =
      n_runs > 1 && pool.value_or(moves < kAmpleVisits * n_runs * runs.n_nodes);
  // Drawing counts leaves about these shares of the moves in place.
  const double held_within = n_runs * runs.n_edges() / moves;
  const double n_slots = class_slots(runs, trading_classes(runs, order)).back();
  const double held =
      pooled ? std::min(held_within, n_slots * runs.n_nodes / moves)
             : held_within;
  if (held > (moves > kManyMoves ? kMostHeldOfMany : kMostHeld)) {
    return {pooled, false};
  }
  return {held < held_within, true};
}

TableDraw order_draw(const Runs& runs, int order, const HistoryTables& tables,
                     const OrderPlan& plan, std::uint64_t key) {
  if (plan.on_counts) {
    return margin_draw(successor_margins(runs, order, tables, plan.pooled));
  }
  // For order 0 the first state is a move too, and must stay as starts do.
  ShuffleSettings settings{order == 0 ? 1 : 0, {}};
  if (plan.pooled) settings.classes = trading_classes(runs, order);
  return shuffle_draw(runs, tables.layout, settings, key);
}

}  // namespace ergodic
