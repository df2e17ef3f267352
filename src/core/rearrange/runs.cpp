#include "core/rearrange/runs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/rearrange/key_ranks.h"

namespace ergodic {
namespace {

// Fills the offsets and sources of `runs`, and gives the word of each move.
template <typename Word>
std::vector<Word> split_paths(const CodedPaths& paths, int order,
                              int least_moves, Runs& runs) {
  std::vector<Word> words(paths.codes.size());
  Word* out = words.data();
  const Word base = paths.n_states;
  const auto is_seen = [](int code) { return code >= 0; };
  const int* first = paths.codes.data();
  for (std::size_t path = 0; path < paths.lengths.size(); ++path) {
    const int* const last = first + paths.lengths[path];
    for (const int* begin = std::find_if(first, last, is_seen); begin < last;) {
      const int* const end = std::find_if_not(begin, last, is_seen);
      const int* const next = std::find_if(end, last, is_seen);
      if (const std::ptrdiff_t size = end - begin - order;
          size >= least_moves) {
        for (int i = 0; i <= order; ++i) {
          for (std::ptrdiff_t at = 0; at < size; ++at) {
            out[at] = out[at] * base + begin[at + i];
          }
        }
        out += size;
        runs.offsets.push_back(static_cast<int>(out - words.data()));
        runs.sources.push_back({static_cast<int>(path),
                                static_cast<int>(begin - first), next < last});
      }
      begin = next;
    }
    first = last;
  }
  words.resize(runs.size());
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
  const double n_words = std::pow(paths.n_states, order + 1);
  KeyRanks words =
      n_words < static_cast<double>(paths.codes.size())
          ? rank_small_keys(split_paths<int>(paths, order, least_moves, runs),
                            static_cast<std::size_t>(n_words))
          : rank_keys(
                split_paths<std::int64_t>(paths, order, least_moves, runs));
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
