#include "core/rearrange/runs.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/rearrange/key_ranks.h"

namespace ergodic {
namespace {

// Fills the offsets and sources of `runs`, and gives the word of each move.
std::vector<std::int64_t> split_paths(const CodedPaths& paths, int order,
                                      int least_moves, Runs& runs) {
  std::vector<std::int64_t> words;
  words.reserve(paths.codes.size());
  const auto is_seen = [](int code) { return code >= 0; };
  const int* first = paths.codes.data();
  for (std::size_t path = 0; path < paths.lengths.size(); ++path) {
    const int* const last = first + paths.lengths[path];
    for (const int* begin = std::find_if(first, last, is_seen); begin < last;) {
      const int* const end = std::find_if_not(begin, last, is_seen);
      const int* const next = std::find_if(end, last, is_seen);
      if (end - begin - order >= least_moves) {
        for (const int* word = begin; word + order < end; ++word) {
          std::int64_t digits = 0;
          for (int i = 0; i <= order; ++i) {
            digits = digits * paths.n_states + word[i];
          }
          words.push_back(digits);
        }
        runs.offsets.push_back(static_cast<int>(words.size()));
        runs.sources.push_back({static_cast<int>(path),
                                static_cast<int>(begin - first), next < last});
      }
      begin = next;
    }
    first = last;
  }
  return words;
}

}  // namespace

int Runs::n_paths() const {
  int n = 0;
  for (int run = 0; run < n_runs(); ++run) {
    if (run == 0 || sources[run].path != sources[run - 1].path) ++n;
  }
  return n;
}

Runs code_runs(const CodedPaths& paths, int order, int least_moves) {
  Runs runs;
  KeyRanks words = rank_keys(split_paths(paths, order, least_moves, runs));
  runs.edges = std::move(words.ranks);
  runs.words = std::move(words.distinct);

  std::int64_t n_histories = 1;
  for (int i = 0; i < order; ++i) n_histories *= paths.n_states;
  const std::size_t n_edges = runs.words.size();
  // The history before each edge, then the one after. For order 1 every state
  // follows, so that a node's number is its state's even if some never occur.
  std::vector<std::int64_t> ends(2 * n_edges + (order == 1 ? n_histories : 0));
  for (std::size_t edge = 0; edge < n_edges; ++edge) {
    ends[edge] = runs.words[edge] / paths.n_states;
    ends[n_edges + edge] = runs.words[edge] % n_histories;
  }
  std::iota(ends.data() + 2 * n_edges, ends.data() + ends.size(), 0);
  KeyRanks nodes = rank_keys(ends);
  const int* const ranks = nodes.ranks.data();
  runs.n_nodes = nodes.n_distinct();
  runs.from.assign(ranks, ranks + n_edges);
  runs.to.assign(ranks + n_edges, ranks + 2 * n_edges);
  runs.histories = std::move(nodes.distinct);
  return runs;
}

std::vector<bool> absorbed_runs(const Runs& runs) {
  std::vector<bool> is_left(runs.n_nodes);
  for (const int node : runs.from) is_left[node] = true;
  std::vector<bool> absorbed(runs.n_runs());
  for (int run = 0; run < runs.n_runs(); ++run) {
    absorbed[run] = !is_left[runs.end(run)];
  }
  return absorbed;
}

}  // namespace ergodic
