#include "core/rearrange/order_plan.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/rearrange/fixed_margins.h"
#include "core/rearrange/path_shuffle.h"

namespace ergodic {
namespace {

// With fewer moves than this for each history, a run alone has too few
// rearrangements, and by default runs are pooled.
constexpr double kAmpleVisits = 50;

// The share of the moves that drawing counts may leave in place. Past
// kManyWords a pass over the paths is slow enough to be worth some power.
constexpr double kMostHeld = 0.01;
constexpr double kMostHeldOfMany = 0.2;
constexpr int kManyWords = 50000;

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

// The moves of the longest run of each of `classes`, in all.
double count_slots(const Runs& runs, const std::vector<int>& classes) {
  std::vector<int> longest(1 + runs.n_nodes);
  for (int run = 0; run < runs.n_runs(); ++run) {
    longest[classes[run]] = std::max(longest[classes[run]], runs.n_moves(run));
  }
  return std::accumulate(longest.begin(), longest.end(), 0.0);
}

// Gathers some moves by their edges, and makes them one side of a set for each
// node.
class EdgeTally {
 public:
  // `nodes` and `places` are by edge, and must outlive the tally.
  EdgeTally(const std::vector<int>& nodes, const std::vector<int>& places)
      : nodes_(nodes), places_(places), totals_(nodes.size()) {}

  void add(int edge) {
    if (totals_[edge]++ == 0) used_.push_back(edge);
  }

  void move_to(Margin& margin) {
    std::sort(used_.begin(), used_.end(), [this](int a, int b) {
      return std::pair(nodes_[a], a) < std::pair(nodes_[b], b);
    });
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const int edge = used_[i];
      if (i > 0 && nodes_[edge] != nodes_[used_[i - 1]]) margin.close_set();
      margin.add(places_[edge], std::exchange(totals_[edge], 0));
    }
    margin.close_set();
    used_.clear();
  }

 private:
  const std::vector<int>& nodes_;
  const std::vector<int>& places_;
  std::vector<int> totals_;
  std::vector<int> used_;
};

// Calls add(at) for the moves that have as many to go in runs of one class, and
// then close(), for each such number and class. First moves are left out.
template <typename Add, typename Close>
void each_slot(const Runs& runs, const std::vector<int>& classes,
               const Add& add, const Close& close) {
  std::vector<int> sorted(runs.n_runs());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::stable_sort(sorted.begin(), sorted.end(), [&](int a, int b) {
    return std::pair(classes[a], runs.n_moves(b)) <
           std::pair(classes[b], runs.n_moves(a));
  });
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::find_if(first, sorted.end(), [&](int run) {
      return classes[run] != classes[*first];
    });
    for (int to_go = 1; to_go < runs.n_moves(*first); ++to_go) {
      for (auto run = first; run != last && to_go < runs.n_moves(*run); ++run) {
        add(runs.offsets[*run + 1] - to_go);
      }
      close();
    }
    first = last;
  }
}

// Deals the successors of each history anew.
//
// Unless `pooled`, it deals within each run, and leaves the last successor of
// every word in place. Those last exits form a tree that leads to the run's
// end, so every deal is again one unbroken path (the BEST theorem). If
// `pooled`, it deals among the runs of a class that have as many moves to go.
FixedMargins successor_margins(const Runs& runs, int order,
                               const HistoryTables& tables, bool pooled) {
  FixedMargins margins{{}, {}, TableCounts(tables.n_cells)};
  EdgeTally entering(runs.to, tables.layout.rows);
  EdgeTally leaving(runs.from, tables.layout.columns);
  const auto add = [&](int at) {
    entering.add(runs.edges[at - 1]);
    leaving.add(runs.edges[at]);
  };
  const auto close = [&] {
    entering.move_to(margins.rows);
    leaving.move_to(margins.columns);
  };
  if (pooled) {
    each_slot(runs, trading_classes(runs, order), add, close);
    return margins;
  }
  std::vector<int> last_run_of_word(runs.n_edges(), -1);
  for (int run = 0; run < runs.n_runs(); ++run) {
    for (int at = runs.offsets[run + 1] - 1; at > runs.offsets[run]; --at) {
      if (std::exchange(last_run_of_word[runs.edges[at - 1]], run) == run) {
        add(at);
      } else {
        ++margins.fixed[tables.cell(runs, at)];
      }
    }
    close();
  }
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
  const double n_slots = count_slots(runs, trading_classes(runs, order));
  const double held =
      pooled ? std::min(held_within, n_slots * runs.n_nodes / moves)
             : held_within;
  if (held > (moves > kManyWords ? kMostHeldOfMany : kMostHeld)) {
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
