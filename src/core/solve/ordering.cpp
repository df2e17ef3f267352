#include "core/solve/ordering.h"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/chain/routes.h"

namespace ergodic {
namespace {

// True if a breadth-first search closes very many cycles within one level.
// Hubs are left out: they make any graph shallow, yet are simply removed last.
bool looks_like_expander(const SparseRows& graph) {
  constexpr double kManyCycles = 1e5;
  const int n = graph.n_states();
  const auto is_hub = [&](int state) {
    return graph.size(state) > 10 * std::sqrt(n);
  };
  std::vector<int> depth(n, -1);
  std::vector<int> queue;
  for (int origin = 0; origin < n; ++origin) {
    if (depth[origin] >= 0 || is_hub(origin)) continue;
    depth[origin] = 0;
    queue.assign(1, origin);
    int level = 0;
    double cycles = 0;
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const int from = queue[head];
      if (depth[from] > level) cycles = 0;
      level = depth[from];
      for (int cell = graph.begin(from); cell < graph.end(from); ++cell) {
        const int to = graph.columns[cell];
        if (depth[to] < 0 && !is_hub(to)) {
          depth[to] = level + 1;
          queue.push_back(to);
        } else if (depth[to] >= level) {
          ++cycles;
        }
      }
      // A clique closes many cycles among few states, and is cheap.
      if (cycles > kManyCycles && queue.size() - head > 30000) return true;
    }
  }
  return false;
}

}  // namespace

SparseRows undirected_graph(const SparseRows& rates) {
  const SparseRows incoming = incoming_moves(rates);
  SparseRows graph;
  graph.columns.reserve(2 * rates.columns.size());
  const int* out = rates.columns.data();
  const int* in = incoming.columns.data();
  for (int i = 0; i < rates.n_states(); ++i) {
    std::set_union(out + rates.begin(i), out + rates.end(i),
                   in + incoming.begin(i), in + incoming.end(i),
                   std::back_inserter(graph.columns));
    graph.close_row();
  }
  return graph;
}

std::optional<std::vector<int>> minimum_degree_order(const SparseRows& graph) {
  if (looks_like_expander(graph)) return std::nullopt;
  const int n = graph.n_states();
  // Eigen takes a state without a diagonal entry for a hub.
  Eigen::SparseMatrix<float> lower(n, n);
  lower.reserve(graph.n_cells() / 2 + n);
  for (int i = 0; i < n; ++i) {
    lower.startVec(i);
    lower.insertBack(i, i) = 1;
    for (int cell = graph.begin(i); cell < graph.end(i); ++cell) {
      if (graph.columns[cell] > i) lower.insertBack(graph.columns[cell], i) = 1;
    }
  }
  lower.finalize();
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(lower.selfadjointView<Eigen::Lower>(), order);
  return std::vector<int>(order.indices().data(), order.indices().data() + n);
}

}  // namespace ergodic
