// Uniform rearrangements of runs that keep their starts and their counts.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/table_layout.h"

namespace ergodic {

struct ShuffleSettings {
  // The moves at the front of each run that stay in place: 0 or 1.
  int lead = 0;
  // By run. Runs of one class may also trade their futures.
  std::vector<int> classes;
};

// Rearranges the moves of some runs, in time about linear in their number.
class PathShuffler {
 public:
  // `runs` must outlive the shuffler.
  PathShuffler(const Runs& runs, const ShuffleSettings& settings);

  // Makes each run a uniform Eulerian path of its own edges, from a uniform
  // tree of last exits (the BEST theorem, with Wilson's algorithm).
  void shuffle_runs(std::vector<int>& edges, Stream& stream,
                    const Worker& worker);

  // Runs of one class that are in the same node, with as many moves to go,
  // trade their futures uniformly. Starts, lengths and pooled counts are kept.
  void trade_futures(std::vector<int>& edges, Stream& stream);

  bool trades() const { return !classes_.empty(); }

 private:
  // The edges that leave one node, as a range of `stacked_`.
  struct Stack {
    int begin = 0;
    int size = 0;
    // The place in the stack of the edge by which the node is left last.
    int exit = 0;
    bool in_tree = false;
  };

  void stack_edges(const int* edges, int size);
  void clear_stacks();
  void choose_last_exits(int end, Stream& stream, const Worker& worker);

  const Runs& runs_;
  int lead_;
  // The runs of each class that has several, longest first.
  std::vector<std::vector<int>> classes_;
  std::vector<Stack> stacks_;
  // The nodes whose stacks are not empty.
  std::vector<int> used_;
  std::vector<int> stacked_;
  // While trading: the next edge of each run, and the node that it is in.
  std::vector<int> column_;
  std::vector<int> nodes_;
};

// Replicates that are exchangeable with `runs`. Without trading they are
// independent and uniform. With it they all set out from one rearrangement of
// the data (Besag and Clifford 1989, the parallel method). `runs` and `layout`
// must outlive the result.
TableDraw shuffle_draw(const Runs& runs, const TableLayout& layout,
                       const ShuffleSettings& settings, std::uint64_t key);

// A uniform path from `start` that takes each edge of `graph` as often as
// `counts` says. Throws std::invalid_argument if there is none.
std::vector<int> draw_path(Runs graph, const std::vector<int>& counts,
                           int start, Stream& stream, const Worker& worker);

}  // namespace ergodic
