#include "core/solve/exit_system.h"

#include <algorithm>
#include <numeric>

namespace ergodic {

std::vector<int> first_states(int count) {
  std::vector<int> states(count);
  std::iota(states.begin(), states.end(), 0);
  return states;
}

std::vector<int> indices_within(const std::vector<int>& states, int n_states) {
  std::vector<int> index(n_states, -1);
  for (std::size_t k = 0; k < states.size(); ++k) {
    index[states[k]] = static_cast<int>(k);
  }
  return index;
}

ExitSystem confine(const SparseRows& chain, const std::vector<int>& states) {
  // A few states are searched, so that confining a chain to each of its many
  // classes in turn does not take quadratic time.
  const bool few = 64 * states.size() < chain.offsets.size();
  const std::vector<int> table =
      few ? std::vector<int>() : indices_within(states, chain.n_states());
  const auto index_of = [&](int state) {
    if (!few) return table[state];
    const auto at = std::lower_bound(states.begin(), states.end(), state);
    const bool found = at != states.end() && *at == state;
    return found ? static_cast<int>(at - states.begin()) : -1;
  };
  std::size_t n_cells = 0;
  for (const int state : states) n_cells += chain.size(state);
  ExitSystem system;
  system.rates.columns.reserve(n_cells);
  system.rates.values.reserve(n_cells);
  for (const int from : states) {
    double exit = 0;
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      const int to = chain.columns[cell];
      const int index = index_of(to);
      if (index < 0) {
        exit += chain.values[cell];
      } else if (to != from) {
        system.rates.add(index, chain.values[cell]);
      }
    }
    system.rates.close_row();
    system.exits.push_back(exit);
  }
  return system;
}

SparseRows with_exit_state(const ExitSystem& system) {
  const SparseRows& rates = system.rates;
  SparseRows chain;
  for (int from = 0; from < rates.n_states(); ++from) {
    for (int cell = rates.begin(from); cell < rates.end(from); ++cell) {
      chain.add(rates.columns[cell], rates.values[cell]);
    }
    if (system.exits[from] > 0) chain.add(rates.n_states(), system.exits[from]);
    chain.close_row();
  }
  chain.add(rates.n_states(), 1);
  chain.close_row();
  return chain;
}

}  // namespace ergodic
