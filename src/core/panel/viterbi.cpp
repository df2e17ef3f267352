#include "core/panel/viterbi.h"

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

// Takes in the rows from `first` to `last`. False if they are impossible.
bool follow(Filter& filter, const Row* first, const Row* last,
            LogProduct& likelihood) {
  for (const Row* row = first; row <= last; ++row) {
    if (row->sight == Sight::kStart) {
      filter.start(*row);
    } else if (!filter.move(*row, likelihood) ||
               (row->sight == Sight::kEntry &&
                !filter.jump(*row, likelihood)) ||
               (row->sight != Sight::kPass &&
                !filter.see(filter.evidence(row->record), likelihood))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<int> likeliest_states(const Process& process, const Panel& panel,
                                  const std::vector<bool>& reported,
                                  const Worker& worker) {
  const int size = process.n_true();
  Filter filter(process);
  std::vector<int> states(panel.rows.size(), -1);
  // For each reported row and state, the state before it on the best way there.
  std::vector<int> before;
  std::vector<double> best;
  std::vector<double> next;
  for (const Unit& unit : panel.units) {
    before.clear();
    best.assign(size, -HUGE_VAL);
    best[0] = 0;
    for (std::size_t at = unit.begin, first = at; at < unit.end; ++at) {
      if (at % kRowsPerLook == 0) worker.checkpoint();
      if (!reported[at]) continue;
      next.assign(size, -HUGE_VAL);
      before.resize(before.size() + size);
      for (int from = 0; from < size; ++from) {
        LogProduct likelihood;
        filter.set_state(from);
        if (best[from] == -HUGE_VAL ||
            !follow(filter, &panel.rows[first], &panel.rows[at], likelihood)) {
          continue;
        }
        const double reached = best[from] + likelihood.value();
        for (int to = 0; to < size; ++to) {
          const double value = reached + std::log(filter.belief()[to]);
          if (value <= next[to]) continue;
          next[to] = value;
          before[before.size() - size + to] = from;
        }
      }
      best.swap(next);
      first = at + 1;
    }
    int state = static_cast<int>(std::max_element(best.begin(), best.end()) -
                                 best.begin());
    for (std::size_t at = unit.end; at-- > unit.begin;) {
      if (!reported[at]) continue;
      states[at] = state;
      state = before[before.size() - size + state];
      before.resize(before.size() - size);
    }
  }
  return states;
}

}  // namespace ergodic
