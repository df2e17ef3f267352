// Uniform rearrangements of runs that keep their starts and their counts.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/table_pool.h"
#include "core/rearrange/tape.h"

namespace ergodic {

struct TrailSettings {
  // The moves at the front of each run that stay in place: 0 or 1.
  int lead = 0;
  // By run. Runs of one class may also trade their futures.
  std::vector<int> classes;
};

// Rearranges the edges of one tape, in time about linear in its size.
class TrailShuffler {
 public:
  // `tape` must outlive the shuffler.
  TrailShuffler(const Tape& tape, const TrailSettings& settings);

  // Makes each run a uniform Euler trail of its own edges, from a uniform tree
  // of last exits (the BEST theorem, with Wilson's algorithm).
  void shuffle_runs(std::vector<int>& edges, Stream& stream,
                    const Worker& worker);

  // Runs of one class that are in the same node, with as many moves to go,
  // trade their futures uniformly. Starts, lengths and pooled counts are kept.
  void trade_futures(std::vector<int>& edges, Stream& stream);

  bool trades() const { return !classes_.empty(); }

 private:
  // The edges that leave one node, as a stretch of `cards_`.
  struct Stack {
    int begin = 0;
    int size = 0;
    int exit = 0;
    bool in_tree = false;
  };

  void stack_cards(const int* edges, int size);
  void clear_stacks();
  void choose_last_exits(int end, Stream& stream, const Worker& worker);

  const Tape& tape_;
  int lead_;
  // The runs of each class that has several, longest first.
  std::vector<std::vector<int>> classes_;
  std::vector<Stack> stacks_;
  std::vector<int> used_;
  std::vector<int> cards_;
  std::vector<int> column_;
  std::vector<int> nodes_;
};

// Replicates that are exchangeable with `tape`. Without trading they are
// independent and uniform. With it they all set out from one rearrangement of
// the data (Besag and Clifford 1989, the parallel method). `tape` and `tally`
// must outlive the result.
TableDraw trail_draw(const Tape& tape, const Tally& tally,
                     const TrailSettings& settings, std::uint64_t key);

// A uniform path from `start` that takes each edge of `graph` as often as
// `counts` says. Throws std::invalid_argument if there is none.
std::vector<int> draw_trail(Tape graph, const std::vector<int>& counts,
                            int start, Stream& stream, const Worker& worker);

}  // namespace ergodic
