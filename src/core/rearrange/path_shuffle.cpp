#include "core/rearrange/path_shuffle.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/rearrange/without_replacement.h"

namespace ergodic {

PathShuffler::PathShuffler(const Runs& runs, const ShuffleSettings& settings)
    : runs_(runs), lead_(settings.lead), stacks_(runs.n_nodes) {
  std::map<int, std::vector<int>> members;
  for (std::size_t run = 0; run < settings.classes.size(); ++run) {
    members[settings.classes[run]].push_back(static_cast<int>(run));
  }
  for (std::pair<const int, std::vector<int>>& entry : members) {
    std::vector<int>& traders = entry.second;
    if (traders.size() < 2) continue;
    std::stable_sort(traders.begin(), traders.end(), [&](int a, int b) {
      return runs.n_moves(a) > runs.n_moves(b);
    });
    classes_.push_back(std::move(traders));
  }
}

// A counting sort that touches only the nodes in use.
void PathShuffler::stack_edges(const int* edges, int size) {
  for (int i = 0; i < size; ++i) {
    const int node = runs_.from[edges[i]];
    if (stacks_[node].size++ == 0) used_.push_back(node);
  }
  int end = 0;
  for (const int node : used_) stacks_[node].begin = end += stacks_[node].size;
  stacked_.resize(size);
  for (int i = 0; i < size; ++i) {
    stacked_[--stacks_[runs_.from[edges[i]]].begin] = edges[i];
  }
}

void PathShuffler::clear_stacks() {
  for (const int node : used_) stacks_[node] = Stack();
  used_.clear();
}

// Puts the last exit of each node but `end` at the bottom of its stack, and
// shuffles the rest.
void PathShuffler::choose_last_exits(int end, Stream& stream,
                                     const Worker& worker) {
  const auto is_open = [&](int node) {
    return node != end && !stacks_[node].in_tree;
  };
  const auto next = [&](int node) {
    return runs_.to[stacked_[stacks_[node].begin + stacks_[node].exit]];
  };
  std::uint64_t steps = 0;
  for (const int first : used_) {
    for (int node = first; is_open(node); node = next(node)) {
      stacks_[node].exit = draw_index(stream, stacks_[node].size);
      if (++steps % (1U << 20) == 0) worker.checkpoint();
    }
    for (int node = first; is_open(node); node = next(node)) {
      stacks_[node].in_tree = true;
    }
  }
  for (const int node : used_) {
    const Stack& stack = stacks_[node];
    int* const exits = stacked_.data() + stack.begin;
    int loose = stack.size;
    if (node != end) std::swap(exits[stack.exit], exits[--loose]);
    shuffle_front(stream, exits, loose, loose - 1);
  }
}

void PathShuffler::shuffle_runs(std::vector<int>& edges, Stream& stream,
                                const Worker& worker) {
  for (int run = 0; run < runs_.n_runs(); ++run) {
    int* const moves = edges.data() + runs_.offsets[run] + lead_;
    const int size = runs_.n_moves(run) - lead_;
    if (size < 2) continue;
    stack_edges(moves, size);
    choose_last_exits(runs_.to[moves[size - 1]], stream, worker);
    int node = runs_.from[moves[0]];
    for (int i = 0; i < size; ++i) {
      moves[i] = stacked_[stacks_[node].begin++];
      node = runs_.to[moves[i]];
    }
    clear_stacks();
  }
}

void PathShuffler::trade_futures(std::vector<int>& edges, Stream& stream) {
  const auto length = [&](int run) { return runs_.n_moves(run) - lead_; };
  for (const std::vector<int>& traders : classes_) {
    nodes_.clear();
    for (int to_go = length(traders[1]); to_go > 0; --to_go) {
      const auto move = [&](std::size_t i) -> int& {
        return edges[runs_.offsets[traders[i] + 1] - to_go];
      };
      while (nodes_.size() < traders.size() &&
             length(traders[nodes_.size()]) >= to_go) {
        nodes_.push_back(runs_.from[move(nodes_.size())]);
      }
      column_.resize(nodes_.size());
      for (std::size_t i = 0; i < nodes_.size(); ++i) column_[i] = move(i);
      stack_edges(column_.data(), static_cast<int>(column_.size()));
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        Stack& stack = stacks_[nodes_[i]];
        int& edge = stacked_[stack.begin + draw_index(stream, stack.size)];
        move(i) = edge;
        nodes_[i] = runs_.to[edge];
        edge = stacked_[stack.begin + --stack.size];
      }
      clear_stacks();
    }
  }
}

TableDraw shuffle_draw(const Runs& runs, const TableLayout& layout,
                       const ShuffleSettings& settings, std::uint64_t key) {
  // The steps read the same backwards, so the whole is reversible.
  const auto rearrange = [](PathShuffler& shuffler, std::vector<int>& edges,
                            Stream& stream, const Worker& worker) {
    shuffler.trade_futures(edges, stream);
    shuffler.shuffle_runs(edges, stream, worker);
    shuffler.trade_futures(edges, stream);
  };
  PathShuffler shuffler(runs, settings);
  std::vector<int> centre = runs.edges;
  Stream first(key, 0);
  if (shuffler.trades()) rearrange(shuffler, centre, first, Worker());
  return
      [&runs, &layout, rearrange, shuffler, centre, edges = std::vector<int>()](
          Stream& stream, TableCounts& counts, const Worker& worker) mutable {
        edges = centre;
        rearrange(shuffler, edges, stream, worker);
        layout.add(runs, edges, counts);
      };
}

// Hierholzer's algorithm finds one path, and the shuffle makes it uniform.
std::vector<int> draw_path(Runs graph, const std::vector<int>& counts,
                           int start, Stream& stream, const Worker& worker) {
  std::vector<std::vector<int>> exits(graph.n_nodes);
  std::size_t total = 0;
  for (std::size_t edge = 0; edge < counts.size(); ++edge) {
    std::vector<int>& out = exits[graph.from[edge]];
    out.insert(out.end(), counts[edge], static_cast<int>(edge));
    total += counts[edge];
  }
  std::vector<int> open;
  std::vector<int> path;
  while (true) {
    std::vector<int>& out = exits[open.empty() ? start : graph.to[open.back()]];
    if (out.empty() && open.empty()) break;
    std::vector<int>& source = out.empty() ? open : out;
    (out.empty() ? path : open).push_back(source.back());
    source.pop_back();
  }
  std::reverse(path.begin(), path.end());
  bool linked = path.size() == total;
  int node = start;
  for (const int edge : path) {
    linked = linked && graph.from[edge] == node;
    node = graph.to[edge];
  }
  if (!linked) {
    throw std::invalid_argument("The counts cannot be those of one path.");
  }
  graph.offsets = {0, static_cast<int>(total)};
  PathShuffler(graph, {}).shuffle_runs(path, stream, worker);
  return path;
}

}  // namespace ergodic
