#include "core/solve/fill_pattern.h"

#include <numeric>
#include <utility>

#include "core/solve/exit_system.h"

namespace ergodic {

void TreeReach::find(const FillPattern& pattern, int turn) {
  const SparseRows& earlier = pattern.earlier;
  top_ = stack_.size();
  seen_[turn] = turn;
  for (int cell = earlier.begin(turn); cell < earlier.end(turn); ++cell) {
    // The branch is gathered at the bottom of the stack, then moved on top.
    std::size_t length = 0;
    for (int k = earlier.columns[cell]; k >= 0 && seen_[k] != turn;
         k = pattern.parent[k]) {
      seen_[k] = turn;
      stack_[length++] = k;
    }
    while (length > 0) stack_[--top_] = stack_[--length];
  }
}

std::optional<FillPattern> find_fill(const SparseRows& graph,
                                     std::vector<int> state_at, double max_work,
                                     double max_entries) {
  const int n = graph.n_states();
  FillPattern pattern;
  pattern.turn_of = indices_within(state_at, n);
  pattern.state_at = std::move(state_at);
  pattern.parent.assign(n, -1);
  pattern.offsets.assign(n + 1, 0);
  TreeReach reach(n);
  double entries = 0;
  for (int turn = 0; turn < n; ++turn) {
    const int state = pattern.state_at[turn];
    for (int cell = graph.begin(state); cell < graph.end(state); ++cell) {
      const int other = pattern.turn_of[graph.columns[cell]];
      if (other < turn) pattern.earlier.columns.push_back(other);
    }
    pattern.earlier.close_row();
    reach.find(pattern, turn);
    for (const int k : reach) {
      if (pattern.parent[k] < 0) pattern.parent[k] = turn;
      // A turn that touches c others costs c^2.
      pattern.work += static_cast<double>(2 * pattern.offsets[k + 1]++ + 1);
    }
    entries += static_cast<double>(reach.end() - reach.begin());
    if (pattern.work > max_work || entries > max_entries) return std::nullopt;
  }
  std::partial_sum(pattern.offsets.begin(), pattern.offsets.end(),
                   pattern.offsets.begin());
  return pattern;
}

}  // namespace ergodic
