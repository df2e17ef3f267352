#include "core/rearrange/trails.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "core/rearrange/urn.h"

namespace ergodic {

TrailShuffler::TrailShuffler(const Tape& tape, const TrailSettings& settings)
    : tape_(tape), lead_(settings.lead), stacks_(tape.n_nodes) {
  std::map<int, std::vector<int>> members;
  for (std::size_t run = 0; run < settings.classes.size(); ++run) {
    members[settings.classes[run]].push_back(static_cast<int>(run));
  }
  for (std::pair<const int, std::vector<int>>& entry : members) {
    std::vector<int>& runs = entry.second;
    if (runs.size() < 2) continue;
    std::stable_sort(runs.begin(), runs.end(), [&](int a, int b) {
      return tape.offsets[a + 1] - tape.offsets[a] >
             tape.offsets[b + 1] - tape.offsets[b];
    });
    classes_.push_back(std::move(runs));
  }
}

// A counting sort that touches only the nodes in use.
void TrailShuffler::stack_cards(const int* edges, int size) {
  for (int i = 0; i < size; ++i) {
    const int node = tape_.tails[edges[i]];
    if (stacks_[node].size++ == 0) used_.push_back(node);
  }
  int end = 0;
  for (const int node : used_) stacks_[node].begin = end += stacks_[node].size;
  cards_.resize(size);
  for (int i = 0; i < size; ++i) {
    cards_[--stacks_[tape_.tails[edges[i]]].begin] = edges[i];
  }
}

void TrailShuffler::clear_stacks() {
  for (const int node : used_) stacks_[node] = Stack();
  used_.clear();
}

// Puts the last exit of each node but `end` at the bottom of its stack, and
// shuffles the rest.
void TrailShuffler::choose_last_exits(int end, Stream& stream,
                                      const Worker& worker) {
  const auto is_open = [&](int node) {
    return node != end && !stacks_[node].in_tree;
  };
  const auto next = [&](int node) {
    return tape_.heads[cards_[stacks_[node].begin + stacks_[node].exit]];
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
    int* const cards = cards_.data() + stack.begin;
    int loose = stack.size;
    if (node != end) std::swap(cards[stack.exit], cards[--loose]);
    shuffle_front(stream, cards, loose, loose - 1);
  }
}

void TrailShuffler::shuffle_runs(std::vector<int>& edges, Stream& stream,
                                 const Worker& worker) {
  for (int run = 0; run < tape_.n_runs(); ++run) {
    int* const moves = edges.data() + tape_.offsets[run] + lead_;
    const int size = tape_.offsets[run + 1] - tape_.offsets[run] - lead_;
    if (size < 2) continue;
    stack_cards(moves, size);
    choose_last_exits(tape_.heads[moves[size - 1]], stream, worker);
    int node = tape_.tails[moves[0]];
    for (int i = 0; i < size; ++i) {
      moves[i] = cards_[stacks_[node].begin++];
      node = tape_.heads[moves[i]];
    }
    clear_stacks();
  }
}

void TrailShuffler::trade_futures(std::vector<int>& edges, Stream& stream) {
  const auto length = [&](int run) {
    return tape_.offsets[run + 1] - tape_.offsets[run] - lead_;
  };
  for (const std::vector<int>& runs : classes_) {
    nodes_.clear();
    for (int to_go = length(runs[1]); to_go > 0; --to_go) {
      const auto move = [&](std::size_t i) -> int& {
        return edges[tape_.offsets[runs[i] + 1] - to_go];
      };
      while (nodes_.size() < runs.size() &&
             length(runs[nodes_.size()]) >= to_go) {
        nodes_.push_back(tape_.tails[move(nodes_.size())]);
      }
      column_.resize(nodes_.size());
      for (std::size_t i = 0; i < nodes_.size(); ++i) column_[i] = move(i);
      stack_cards(column_.data(), static_cast<int>(column_.size()));
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        Stack& stack = stacks_[nodes_[i]];
        int& card = cards_[stack.begin + draw_index(stream, stack.size)];
        move(i) = card;
        nodes_[i] = tape_.heads[card];
        card = cards_[stack.begin + --stack.size];
      }
      clear_stacks();
    }
  }
}

TableDraw trail_draw(const Tape& tape, const Tally& tally,
                     const TrailSettings& settings, std::uint64_t key) {
  // The steps read the same backwards, so the whole is reversible.
  const auto rearrange = [](TrailShuffler& shuffler, std::vector<int>& edges,
                            Stream& stream, const Worker& worker) {
    shuffler.trade_futures(edges, stream);
    shuffler.shuffle_runs(edges, stream, worker);
    shuffler.trade_futures(edges, stream);
  };
  TrailShuffler shuffler(tape, settings);
  std::vector<int> centre = tape.edges;
  Stream first(key, 0);
  if (shuffler.trades()) rearrange(shuffler, centre, first, Worker());
  return
      [&tape, &tally, rearrange, shuffler, centre, edges = std::vector<int>()](
          Stream& stream, TableCounts& counts, const Worker& worker) mutable {
        edges = centre;
        rearrange(shuffler, edges, stream, worker);
        tally.add(tape, edges, counts);
      };
}

// Hierholzer's algorithm finds one trail, and the shuffle makes it uniform.
std::vector<int> draw_trail(Tape graph, const std::vector<int>& counts,
                            int start, Stream& stream, const Worker& worker) {
  std::vector<std::vector<int>> exits(graph.n_nodes);
  std::size_t total = 0;
  for (std::size_t edge = 0; edge < counts.size(); ++edge) {
    std::vector<int>& out = exits[graph.tails[edge]];
    out.insert(out.end(), counts[edge], static_cast<int>(edge));
    total += counts[edge];
  }
  std::vector<int> open;
  std::vector<int> trail;
  while (true) {
    std::vector<int>& out =
        exits[open.empty() ? start : graph.heads[open.back()]];
    if (out.empty() && open.empty()) break;
    std::vector<int>& source = out.empty() ? open : out;
    (out.empty() ? trail : open).push_back(source.back());
    source.pop_back();
  }
  std::reverse(trail.begin(), trail.end());
  bool linked = trail.size() == total;
  int node = start;
  for (const int edge : trail) {
    linked = linked && graph.tails[edge] == node;
    node = graph.heads[edge];
  }
  if (!linked) {
    throw std::invalid_argument("The counts cannot be those of one path.");
  }
  graph.offsets = {0, static_cast<int>(total)};
  TrailShuffler(graph, {}).shuffle_runs(trail, stream, worker);
  return trail;
}

}  // namespace ergodic
