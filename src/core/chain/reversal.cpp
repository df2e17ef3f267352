#include "core/chain/reversal.h"

#include <cmath>
#include <vector>

#include "core/chain/routes.h"

namespace ergodic {

SparseRows time_reversal(const SparseRows& chain, const ExtendedVector& mass) {
  const SparseRows incoming = incoming_moves(chain);
  SparseRows reversal;
  for (int i = 0; i < chain.n_states(); ++i) {
    const auto flow = [&](int cell) {
      return mass[incoming.columns[cell]] * incoming.values[cell];
    };
    // The inflow equals mass[i], and makes the row sum to one despite rounding.
    ExtendedRange inflow;
    for (int cell = incoming.begin(i); cell < incoming.end(i); ++cell) {
      inflow += flow(cell);
    }
    for (int cell = incoming.begin(i); cell < incoming.end(i); ++cell) {
      const double chance = (flow(cell) / inflow).value();
      if (chance > 0) reversal.add(incoming.columns[cell], chance);
    }
    reversal.close_row();
  }
  return reversal;
}

bool is_reversible(const SparseRows& chain, double tolerance) {
  const SparseRows incoming = incoming_moves(chain);
  if (incoming.offsets != chain.offsets || incoming.columns != chain.columns) {
    return false;
  }
  ExtendedVector weight(chain.n_states());
  std::vector<int> queue;
  for (int root = 0; root < chain.n_states(); ++root) {
    if (!weight[root].is_zero()) continue;
    weight[root] = 1;
    queue.assign(1, root);
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const int from = queue[head];
      for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
        const int to = chain.columns[cell];
        const ExtendedRange balancing =
            weight[from] * chain.values[cell] / incoming.values[cell];
        if (weight[to].is_zero()) {
          weight[to] = balancing;
          queue.push_back(to);
        } else if (std::abs((balancing / weight[to]).value() - 1) > tolerance) {
          return false;
        }
      }
    }
  }
  return true;
}

}  // namespace ergodic
