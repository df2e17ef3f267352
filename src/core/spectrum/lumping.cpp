#include "core/spectrum/lumping.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <queue>
#include <unordered_map>
#include <utility>

#include "core/chain/reversal.h"
#include "core/solve/exit_system.h"
#include "core/spectrum/gap.h"

namespace ergodic {
namespace {

// Rows that should be equal differ by this much after scaling or reversal.
constexpr double kRounding = 1e-13;

struct Entry {
  int to;
  double chance;
};
using Row = std::vector<Entry>;

// One pass of merges, on rows alone.
class RowMerger {
 public:
  explicit RowMerger(const SparseRows& chain)
      : rows_(chain.n_states()),
        sources_(chain.n_states()),
        merged_into_(first_states(chain.n_states())),
        queued_(chain.n_states(), false),
        holding_(least_holding(chain)) {
    for (int from = 0; from < chain.n_states(); ++from) {
      rows_[from].reserve(chain.size(from));
      for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
        rows_[from].push_back({chain.columns[cell], chain.values[cell]});
        sources_[chain.columns[cell]].push_back(from);
      }
      enqueue(from);
    }
  }

  // Gives whether any states were merged, and then updates `lumped`.
  bool run(LumpedChain& lumped, const Execution& execution) {
    std::unordered_map<std::uint64_t, int> by_hash;
    bool any = false;
    while (!queue_.empty()) {
      execution.report(0);
      const int state = queue_.top().second;
      queue_.pop();
      queued_[state] = false;
      if (merged_into_[state] != state) continue;
      relabel(state);
      int& other = by_hash.try_emplace(hash(state), state).first->second;
      other = find(other);
      if (other != state && have_equal_rows(state, other)) {
        lumped.removed_gap =
            std::min(lumped.removed_gap, gap_between(state, other));
        merge(state, other);
        any = true;
      } else {
        other = state;
      }
    }
    if (any) lumped.chain = remaining_chain();
    return any;
  }

 private:
  // Short rows go first, so that a long one is not read again after each merge.
  void enqueue(int state) {
    if (queued_[state] || merged_into_[state] != state) return;
    queued_[state] = true;
    queue_.emplace(rows_[state].size(), state);
  }

  int find(int state) {
    while (merged_into_[state] != state) {
      state = merged_into_[state] = merged_into_[merged_into_[state]];
    }
    return state;
  }

  // Adds up the entries of a row that lead to states which have been merged.
  void relabel(int state) {
    Row& row = rows_[state];
    const auto is_current = [&](Entry e) { return merged_into_[e.to] == e.to; };
    if (std::all_of(row.begin(), row.end(), is_current)) return;
    for (Entry& entry : row) entry.to = find(entry.to);
    std::stable_sort(row.begin(), row.end(),
                     [](Entry a, Entry b) { return a.to < b.to; });
    std::size_t last = 0;
    for (std::size_t k = 1; k < row.size(); ++k) {
      if (row[k].to == row[last].to) {
        row[last].chance += row[k].chance;
      } else {
        row[++last] = row[k];
      }
    }
    row.resize(last + 1);
  }

  // Of the row without the shared holding chance, in single precision.
  std::uint64_t hash(int state) const {
    std::uint64_t sum = 0;
    for (const Entry entry : rows_[state]) {
      const double chance = entry.chance - (entry.to == state ? holding_ : 0);
      if (chance <= kRounding * entry.chance) continue;
      sum = (sum ^ (sum >> 29)) * 0x9E3779B97F4A7C15 + entry.to;
      sum = sum * 0x9E3779B97F4A7C15 +
            std::hash<float>()(static_cast<float>(chance));
    }
    return sum;
  }

  // Equal moves to all other states make the merge exact.
  bool have_equal_rows(int a, int b) {
    const auto outside = [&](int state) {
      relabel(state);
      Row row;
      for (const Entry entry : rows_[state]) {
        if (entry.to != a && entry.to != b) row.push_back(entry);
      }
      return row;
    };
    const Row first = outside(a);
    const Row second = outside(b);
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](Entry x, Entry y) {
                        return x.to == y.to && std::abs(x.chance - y.chance) <=
                                                   kRounding * x.chance;
                      });
  }

  // The merge removes the eigenvalue P(a, a) - P(b, a). Its distances from 1
  // and from -1 are sums, so that a tiny one keeps its digits.
  double gap_between(int a, int b) const {
    double from_one = 0;
    double from_minus_one = 0;
    for (const int state : {a, b}) {
      for (const Entry entry : rows_[state]) {
        const bool stays = (entry.to == a) == (state == a);
        (stays ? from_minus_one : from_one) += entry.chance;
      }
    }
    return std::min(from_one, from_minus_one);
  }

  // The state with more sources stays, so that few rows change.
  void merge(int kept, int gone) {
    if (sources_[kept].size() < sources_[gone].size()) std::swap(kept, gone);
    merged_into_[gone] = kept;
    for (const int source : std::exchange(sources_[gone], {})) {
      enqueue(source);
      sources_[kept].push_back(source);
    }
    enqueue(kept);
  }

  SparseRows remaining_chain() {
    std::vector<int> states;
    for (const int state : merged_into_) states.push_back(find(state));
    std::sort(states.begin(), states.end());
    states.erase(std::unique(states.begin(), states.end()), states.end());
    const std::vector<int> index =
        indices_within(states, static_cast<int>(rows_.size()));
    SparseRows chain;
    for (const int state : states) {
      relabel(state);
      for (const Entry e : rows_[state]) chain.add(index[e.to], e.chance);
      chain.close_row();
    }
    return chain;
  }

  std::vector<Row> rows_;
  // The states that move to each state.
  std::vector<std::vector<int>> sources_;
  std::vector<int> merged_into_;
  // The rows that have changed since they were last hashed, by their size.
  using Waiting = std::pair<std::size_t, int>;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
  std::vector<bool> queued_;
  double holding_;
};

}  // namespace

LumpedChain lump_equal_rows(SparseRows chain, const SolverSettings& settings) {
  LumpedChain lumped{std::move(chain)};
  const auto merge_rows_of = [&](const SparseRows& rows) {
    return RowMerger(rows).run(lumped, settings.execution);
  };
  while (true) {
    if (merge_rows_of(lumped.chain)) continue;
    const Stationary stationary = stationary_for_gaps(lumped.chain, settings);
    if (!stationary.report.converged ||
        !merge_rows_of(time_reversal(lumped.chain, stationary.mass))) {
      return lumped;
    }
  }
}

}  // namespace ergodic
