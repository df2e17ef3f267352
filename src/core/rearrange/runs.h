// Paths as walks on a graph, the form in which they are rearranged.
//
// A "run" is a part of a path with no missing state. A node of the graph is a
// history: the last `order` states. An edge is a word one state longer, and so
// a kind of move. For order 1, the nodes are the states.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// Paths laid end to end. A negative code is a missing state.
struct CodedPaths {
  int n_states = 0;
  std::vector<int> codes;
  std::vector<int> lengths;
};

// Where a run lay in the data.
struct RunSource {
  int path;
  // The states of the path that come before it, missing or not.
  int offset;
  // Is another state of the path observed later?
  bool resumes;
};

struct Runs {
  int n_nodes = 0;
  // The nodes that each edge leaves and enters.
  std::vector<int> from;
  std::vector<int> to;
  // The edge of each move. Within a run, each leaves where the last ended.
  std::vector<int> edges;
  // Run r, never empty, owns the moves from offsets[r] up to offsets[r + 1].
  std::vector<int> offsets{0};
  std::vector<RunSource> sources;
  // The states of each node and of each edge, oldest first, as the digits of a
  // number whose base is the count of states. Both increase.
  std::vector<std::int64_t> histories;
  std::vector<std::int64_t> words;

  int size() const { return offsets.back(); }
  int n_edges() const { return static_cast<int>(from.size()); }
  int n_runs() const { return static_cast<int>(offsets.size()) - 1; }
  int n_moves(int run) const { return offsets[run + 1] - offsets[run]; }
  int start(int run) const { return from[edges[offsets[run]]]; }
  int end(int run) const { return to[edges[offsets[run + 1] - 1]]; }
  // The paths that have a run.
  int n_paths() const;
};

// The runs of `paths` that make at least `least_moves` (1 or more) moves
// between histories of `order` states. The words must fit in 63 bits.
Runs code_runs(const CodedPaths& paths, int order, int least_moves);

// For each run, does it end in a node that no move leaves?
std::vector<bool> absorbed_runs(const Runs& runs);

}  // namespace ergodic
