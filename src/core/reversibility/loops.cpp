#include "core/reversibility/loops.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace ergodic {
namespace {

// The ends of a run soon have no loop left. Cutting them no deeper than this
// keeps the cost linear even where they do.
constexpr int kDeepestCut = 8;

using Flows = std::vector<std::pair<int, int>>;

class LoopFinder {
 public:
  explicit LoopFinder(int n_states) : visits_(n_states) {}

  // Takes the loops of the states from `begin` up to `end`, of which no two
  // neighbours are equal.
  void cut(const int* begin, const int* end, int depth) {
    if (end - begin < 3 || depth == kDeepestCut) return;
    const int pivot = most_visited(begin, end);
    const int* const first = std::find(begin, end, pivot);
    const int* last = first;
    for (const int* at = first + 1; at < end; ++at) {
      if (*at != pivot) continue;
      add_loop(last, at);
      last = at;
    }
    if (last == first) return;
    cut(begin, first, depth + 1);
    cut(last + 1, end, depth + 1);
  }

  Loops result() const {
    Loops loops{pairs_, {}};
    for (const auto& [flows, tally] : kinds_) {
      loops.kinds.push_back({flows, tally.n_loops, tally.n_forward});
    }
    return loops;
  }

 private:
  struct Tally {
    std::int64_t n_loops = 0;
    std::int64_t n_forward = 0;
  };

  // A tie must not go to the state that comes first in the path, since a
  // reversal could change which that is.
  int most_visited(const int* begin, const int* end) {
    for (const int* at = begin; at < end; ++at) ++visits_[*at];
    const int state = *std::max_element(begin, end, [&](int a, int b) {
      return visits_[a] != visits_[b] ? visits_[a] < visits_[b] : a > b;
    });
    for (const int* at = begin; at < end; ++at) visits_[*at] = 0;
    return state;
  }

  int pair_of(int from, int to) {
    const StatePair pair{std::min(from, to), std::max(from, to)};
    const auto [entry, is_new] = pair_indices_.try_emplace(
        pair.low * static_cast<std::int64_t>(visits_.size()) + pair.high,
        static_cast<int>(pairs_.size()));
    if (is_new) {
      pairs_.push_back(pair);
      net_.push_back(0);
    }
    return entry->second;
  }

  // `first` and `last` point to the two visits.
  void add_loop(const int* first, const int* last) {
    touched_.clear();
    for (const int* at = first; at < last; ++at) {
      const int pair = pair_of(at[0], at[1]);
      ++pairs_[pair].moves;
      net_[pair] += at[0] < at[1] ? 1 : -1;
      touched_.push_back(pair);
    }
    Flows flows;
    for (const int pair : touched_) {
      if (net_[pair] != 0) flows.emplace_back(pair, net_[pair]);
      net_[pair] = 0;
    }
    if (flows.empty()) return;
    std::sort(flows.begin(), flows.end());
    const bool forward = flows.front().second > 0;
    if (!forward) {
      for (auto& flow : flows) flow.second = -flow.second;
    }
    Tally& tally = kinds_[flows];
    ++tally.n_loops;
    tally.n_forward += forward ? 1 : 0;
  }

  std::vector<StatePair> pairs_;
  std::unordered_map<std::int64_t, int> pair_indices_;
  std::map<Flows, Tally> kinds_;
  // Scratch space. The first two are all zero between calls.
  std::vector<int> visits_;
  std::vector<int> net_;
  std::vector<int> touched_;
};

}  // namespace

Loops find_loops(const CodedPaths& paths) {
  LoopFinder finder(paths.n_states);
  std::vector<int> run;
  const auto end_run = [&] {
    finder.cut(run.data(), run.data() + run.size(), 0);
    run.clear();
  };
  const int* code = paths.codes.data();
  for (const int length : paths.lengths) {
    for (const int* const end = code + length; code < end; ++code) {
      if (*code < 0) {
        end_run();
      } else if (run.empty() || run.back() != *code) {
        run.push_back(*code);
      }
    }
    end_run();
  }
  return finder.result();
}

}  // namespace ergodic
