#include "core/model/schedule_sampler.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace ergodic {

// Node 0 is the end of every path. Each other node is a move, whose parent is
// the move after it.
struct ScheduleSampler::Tree {
  // The regime, whether the move is seen, and its period.
  using Move = std::tuple<int, bool, std::int64_t>;
  struct Node {
    std::map<Move, std::size_t> earlier;
    std::map<int, std::int64_t> entrants;
    double n_paths = 0;
  };
  std::vector<Node> nodes{1};

  void add(const PathGroup& group, const Design& design) {
    std::int64_t move = 0;
    for (const std::int64_t run : group.runs) move += run;
    std::size_t node = 0;
    for (std::size_t run = group.runs.size(); run-- > 0;) {
      for (std::int64_t i = 0; i < group.runs[run]; ++i) {
        --move;
        const ScheduledMove planned =
            design.schedule.empty() ? ScheduledMove()
                                    : design.schedule[group.schedule + move];
        const Move key{planned.regime, planned.seen && run % 2 == 0,
                       design.correlation > 0 ? group.first + move : 0};
        node = nodes[node].earlier.try_emplace(key, nodes.size()).first->second;
        if (node == nodes.size()) nodes.emplace_back();
        nodes[node].n_paths += static_cast<double>(group.n_paths);
      }
    }
    nodes[node].entrants[group.start] += group.n_paths;
  }
};

ScheduleSampler::ScheduleSampler(const Model& model, const Design& design)
    : model_(model), rows_(model.rows()), stop_(design.stop) {
  if (design.correlation > 0) shock_.emplace(model.rows(), design.correlation);
  Tree tree;
  for (const PathGroup& group : design.groups) {
    if (group.n_paths > 0) tree.add(group, design);
  }
  const double step_ceiling = RowSampler::kBinomialCost * 1.0 *
                              model.rows().n_cells() / model.n_regimes();
  for (std::size_t node = 1; node < tree.nodes.size(); ++node) {
    cost_ += 2 * RowSampler::kStepCost +
             std::min(2 * tree.nodes[node].n_paths, step_ceiling);
  }
  list_steps(tree);
}

// A depth-first walk that lists each node after its children. A path can have
// millions of moves, so the walk keeps its own stack.
void ScheduleSampler::list_steps(const Tree& tree) {
  using Edge = std::map<Tree::Move, std::size_t>::const_iterator;
  struct Visit {
    std::size_t node;
    Edge next;
  };
  std::vector<Visit> visits{{0, tree.nodes[0].earlier.begin()}};
  for (;;) {
    const Tree::Node& node = tree.nodes[visits.back().node];
    if (visits.back().next != node.earlier.end()) {
      const std::size_t child = visits.back().next->second;
      visits.push_back({child, tree.nodes[child].earlier.begin()});
      continue;
    }
    visits.pop_back();
    if (visits.empty()) return;
    for (const auto& [history, n_paths] : node.entrants) {
      entrants_.push_back({history, n_paths});
    }
    const auto [regime, seen, period] = (visits.back().next++)->first;
    steps_.push_back({regime, seen, period,
                      static_cast<int>(node.earlier.size()), entrants_.size(),
                      visits.size() == 1});
  }
}

void ScheduleSampler::draw(Stream& stream, CellCounts& counts, Scratch& scratch,
                           const Worker& worker) const {
  counts.assign(model_.rows().n_cells(), 0);
  scratch.arriving.resize(model_.n_histories());
  scratch.row_counts.resize(counts.size());
  std::vector<Party>& parties = scratch.parties;
  const std::uint64_t shock_key = stream.bits();
  std::size_t entrant = 0;
  std::size_t done = 0;
  for (const Step& step : steps_) {
    if (++done % 4096 == 0) worker.checkpoint();
    // Crowds that lie side by side on the stack join by losing their border.
    if (step.n_crowds == 0) scratch.crowds.push_back(parties.size());
    for (int i = 1; i < step.n_crowds; ++i) scratch.crowds.pop_back();
    for (; entrant < step.entrants_end; ++entrant) {
      parties.push_back(entrants_[entrant]);
    }
    if (!shock_ && stop_.empty() &&
        scratch.crowds.back() + 1 == parties.size() &&
        parties.back().n_paths == 1) {
      Party& top = parties.back();
      const RowSampler::Move move =
          rows_.draw(model_.context(step.regime, top.history), stream);
      counts[move.cell] += step.seen ? 1 : 0;
      top.history = model_.after(top.history, move.to);
    } else {
      const double shock = shock_ ? Stream(shock_key, step.period).normal() : 0;
      move_crowd(step, shock, stream, counts, scratch);
    }
    if (step.last) {
      parties.clear();
      scratch.crowds.clear();
    }
  }
}

void ScheduleSampler::move_crowd(const Step& step, double shock, Stream& stream,
                                 CellCounts& counts, Scratch& scratch) const {
  const SparseRows& rows = model_.rows();
  const auto arrive = [&](int history, int cell, std::int64_t n) {
    if (step.seen) counts[cell] += n;
    const int to = rows.columns[cell];
    if (!stop_.empty()) n -= draw_binomial(stream, n, stop_[to]);
    if (n == 0) return;
    const int next = model_.after(history, to);
    if (scratch.arriving[next] == 0) scratch.occupied.push_back(next);
    scratch.arriving[next] += n;
  };
  while (scratch.parties.size() > scratch.crowds.back()) {
    const auto [history, n] = scratch.parties.back();
    scratch.parties.pop_back();
    const int context = model_.context(step.regime, history);
    if (shock_) {
      shock_->draw_many(context, n, shock, stream, scratch.row_counts.data());
    } else if (n >= rows.size(context)) {
      rows_.draw_many(context, n, stream, scratch.row_counts.data());
    } else {
      // Too few paths to be worth a pass over the row.
      for (std::int64_t i = 0; i < n; ++i) {
        arrive(history, rows_.draw_cell(context, stream), 1);
      }
      continue;
    }
    for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
      const std::int64_t moved = std::exchange(scratch.row_counts[cell], 0);
      if (moved > 0) arrive(history, cell, moved);
    }
  }
  for (const int history : scratch.occupied) {
    scratch.parties.push_back(
        {history, std::exchange(scratch.arriving[history], 0)});
  }
  scratch.occupied.clear();
}

}  // namespace ergodic
