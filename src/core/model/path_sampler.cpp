#include "core/model/path_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/chain/classes.h"

namespace ergodic {

PathSampler::PathSampler(const SparseRows& chain, const RowSampler& rows,
                         double longest)
    : chain_(chain),
      rows_(rows),
      class_of_(chain.n_states(), -1),
      place_(chain.n_states(), 0) {
  const Classes classes = find_classes(chain);
  std::vector<std::vector<int>> members(classes.count());
  for (int state = 0; state < chain.n_states(); ++state) {
    const int own = classes.of_state[state];
    recurrent_.push_back(classes.closed[own]);
    if (!classes.closed[own]) continue;
    place_[state] = static_cast<int>(members[own].size());
    members[own].push_back(state);
  }
  for (std::vector<int>& states : members) {
    const double size = static_cast<double>(states.size());
    if (size >= 2 && size <= kMostStackStates && longest >= size * size) {
      add_class(std::move(states), longest);
    }
  }
}

void PathSampler::add_class(std::vector<int> states, double longest) {
  SparseRows inner;
  std::vector<int> cells;
  for (const int state : states) {
    for (int cell = chain_.begin(state); cell < chain_.end(state); ++cell) {
      inner.add(place_[chain_.columns[cell]], chain_.values[cell]);
      cells.push_back(cell);
    }
    inner.close_row();
  }
  StackSampler sampler(inner);
  if (!(sampler.cost(longest) < RowSampler::kStepCost * longest)) return;
  for (const int state : states) {
    class_of_[state] = static_cast<int>(classes_.size());
  }
  classes_.push_back({std::move(states), std::move(cells), std::move(sampler)});
}

double PathSampler::cost(int state, double steps) const {
  if (chain_.is_absorbing(state)) return 1;
  const double walking = RowSampler::kStepCost * steps;
  // A guess: transient states are usually left behind well before this.
  if (!recurrent_[state]) return std::min(walking, 1e6);
  if (class_of_[state] < 0) return walking;
  return std::min(walking, classes_[class_of_[state]].sampler.cost(steps));
}

int PathSampler::advance(int state, std::int64_t steps, Stream& stream,
                         CellCounts& counts, Stacks& stacks,
                         const Worker& worker) const {
  constexpr std::int64_t kLongStretch = 1 << 16;
  // Stretches double, so that absorption is noticed soon and at little cost.
  for (std::int64_t stretch = 32; steps > 0;) {
    if (chain_.is_absorbing(state)) {
      counts[chain_.begin(state)] += steps;
      break;
    }
    const double left = static_cast<double>(steps);
    if (class_of_[state] >= 0 &&
        cost(state, left) < RowSampler::kStepCost * left) {
      const ClosedClass& own = classes_[class_of_[state]];
      const int end =
          own.sampler.run(place_[state], steps, stream, stacks, worker);
      for (std::size_t i = 0; i < own.cells.size(); ++i) {
        counts[own.cells[i]] += stacks.counts[i];
      }
      return own.states[end];
    }
    stretch =
        recurrent_[state] ? kLongStretch : std::min(2 * stretch, kLongStretch);
    state = walk(state, std::min(steps, stretch), stream, counts);
    steps -= stretch;
    if (steps > 0) worker.checkpoint();
  }
  return state;
}

int PathSampler::walk(int state, std::int64_t steps, Stream& stream,
                      CellCounts& counts) const {
  Stream local = stream;
  for (; steps > 0; --steps) {
    const RowSampler::Move move = rows_.draw(state, local);
    ++counts[move.cell];
    state = move.to;
  }
  stream = local;
  return state;
}

}  // namespace ergodic
