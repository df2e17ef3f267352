#include "core/transport/exact/simplex.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <tuple>

namespace ergodic {
namespace {

constexpr int kRowsPriced = 8;
constexpr double kSign[2] = {-1, 1};

double edge_cost(const CostRows& costs, int node, int parent) {
  return costs
      .rows[std::min(node, parent)][std::max(node, parent) - costs.n_sources];
}

}  // namespace

void TransportSimplex::sort_routes(const CostRows& costs,
                                   std::vector<Route>& routes) {
  routes.clear();
  for (int i = 0; i < costs.n_sources; ++i) {
    for (int j = 0; j < costs.n_sinks; ++j) routes.push_back({i, j});
  }
  std::sort(routes.begin(), routes.end(), [&](Route a, Route b) {
    return std::tuple(costs.rows[a.source][a.sink], a.source, a.sink) <
           std::tuple(costs.rows[b.source][b.sink], b.source, b.sink);
  });
}

void TransportSimplex::start(const CostRows& costs,
                             const std::vector<Route>& routes,
                             const double* supply, const double* demand,
                             Basis basis) {
  int sources = costs.n_sources;
  int sinks = costs.n_sinks;
  left_.assign(supply, supply + sources);
  left_.insert(left_.end(), demand, demand + sinks);
  std::fill_n(basis.parent, sources + sinks, -1);
  std::fill_n(basis.flow, sources + sinks, 0.0);
  for (const Route route : routes) {
    int closed = route.source;
    int open = costs.n_sources + route.sink;
    if (basis.parent[closed] >= 0 || basis.parent[open] >= 0) continue;
    const bool close_source =
        sinks == 1 || (sources > 1 && left_[closed] <= left_[open]);
    if (!close_source) std::swap(closed, open);
    basis.parent[closed] = open;
    basis.flow[closed] = left_[closed];
    left_[open] = std::max(left_[open] - left_[closed], 0.0);
    basis.order[sources + sinks - 1] = closed;
    basis.order[0] = open;
    if (--(close_source ? sources : sinks) == 0) break;
  }
}

// Puts each node straight after its parent.
void TransportSimplex::build_ring(int n_nodes, Basis basis) {
  const int root = basis.order[0];
  nodes_[root] = {root, root, 1, 0};
  for (int place = 1; place < n_nodes; ++place) {
    const int node = basis.order[place];
    nodes_[node].size = 1;
    link(node, nodes_[basis.parent[node]].next);
    link(basis.parent[node], node);
  }
  for (int place = n_nodes - 1; place > 0; --place) {
    const int node = basis.order[place];
    nodes_[basis.parent[node]].size += nodes_[node].size;
  }
}

// Returns the cost of the plan.
double TransportSimplex::find_potentials(const CostRows& costs, Basis basis) {
  double total = 0;
  double* potentials = potential_.data();
  potentials[basis.order[0]] = 0;
  for (int place = 1; place < costs.n_sources + costs.n_sinks; ++place) {
    const int node = basis.order[place];
    const int parent = basis.parent[node];
    const double cost = edge_cost(costs, node, parent);
    potentials[node] = potentials[parent] + kSign[node < parent] * cost;
    total += basis.flow[node] * cost;
  }
  return total;
}

// The best offer in the next block of rows that has a saving.
Offer TransportSimplex::price(const CostRows& costs) {
  const int n_blocks = std::max(costs.n_sources / kRowsPriced, 1);
  Offer offer{};
  for (int tried = 0; tried < n_blocks; ++tried) {
    const int first = next_block_ * kRowsPriced;
    if (++next_block_ == n_blocks) next_block_ = 0;
    const int last = next_block_ == 0 ? costs.n_sources : first + kRowsPriced;
    offer = cheapest_(costs, potential_.data(), first, last, -kSlack);
    if (offer.reduced_cost < -kSlack) break;
  }
  return offer;
}

// Bland's rule, which cannot cycle.
Offer TransportSimplex::first_saving(const CostRows& costs) const {
  for (int i = 0; i < costs.n_sources; ++i) {
    for (int j = 0; j < costs.n_sinks; ++j) {
      const double reduced =
          costs.rows[i][j] + potential_[costs.n_sources + j] - potential_[i];
      if (reduced < -kSlack) return {{i, j}, reduced};
    }
  }
  return {{}, -kSlack};
}

// Takes the subtree of `top` out of the ring, lists it in `moved_`, and adds
// `shift` to its potentials.
void TransportSimplex::detach(int top, double shift) {
  int node = top;
  for (int place = 0, size = nodes_[top].size; place < size; ++place) {
    moved_[place] = node;
    nodes_[node].place = place;
    potential_[node] += shift;
    node = nodes_[node].next;
  }
  link(nodes_[top].previous, node);
}

// Hangs that subtree from `parent` by its node `bottom`, with `flow` between
// them. The path from `bottom` to `top` is turned over.
void TransportSimplex::attach(int bottom, int top, int parent, double flow,
                              Basis basis) {
  const int size = nodes_[top].size;
  const int after = nodes_[parent].next;
  int tail = parent;
  const auto append = [&](int first, int last) {
    if (first == last) return;
    link(tail, moved_[first]);
    tail = moved_[last - 1];
  };
  // The places that are back in the ring.
  int first = nodes_[bottom].place;
  int last = first;
  for (int node = bottom; parent != top;) {
    Node& own = nodes_[node];
    const int end = own.place + own.size;
    append(own.place, first);
    append(last, end);
    own.size = size - (last - first);
    first = own.place;
    last = end;
    std::swap(basis.flow[node], flow);
    const int next = basis.parent[node];
    basis.parent[node] = parent;
    parent = node;
    node = next;
  }
  link(tail, after);
}

// Returns the mass shipped round the cycle that `entering` closes.
double TransportSimplex::pivot(const CostRows& costs, Offer entering,
                               Basis basis) {
  const int a = costs.n_sources;
  const int ends[2] = {entering.route.source, a + entering.route.sink};
  // The paths from both ends up to, and without, the node where they meet.
  int* const paths[2] = {path_.data(), path_.data() + a + costs.n_sinks};
  int lengths[2] = {0, 0};
  for (int left = ends[0], right = ends[1]; left != right;) {
    const bool climb_left = nodes_[left].size < nodes_[right].size;
    paths[0][lengths[0]] = left;
    paths[1][lengths[1]] = right;
    lengths[0] += climb_left;
    lengths[1] += !climb_left;
    const int above_left = basis.parent[left];
    const int above_right = basis.parent[right];
    const int mask = -static_cast<int>(climb_left);
    left ^= (left ^ above_left) & mask;
    right ^= (right ^ above_right) & ~mask;
  }
  // The even steps of each path lose mass. Of those that run dry first, the
  // lowest route leaves.
  double shipped = std::numeric_limits<double>::infinity();
  for (int side = 0; side < 2; ++side) {
    for (int step = 0; step < lengths[side]; step += 2) {
      shipped = std::min(shipped, basis.flow[paths[side][step]]);
    }
  }
  std::pair<int, int> lowest(a, 0);
  int cut_side = 0;
  int cut_step = 0;
  for (int side = 0; side < 2; ++side) {
    double change = -shipped;
    for (int step = 0; step < lengths[side]; ++step, change = -change) {
      const int node = paths[side][step];
      basis.flow[node] += change;
      if (basis.flow[node] > 0 || step % 2 == 1) continue;
      const std::pair<int, int> route = std::minmax(node, basis.parent[node]);
      if (route > lowest) continue;
      lowest = route;
      cut_side = side;
      cut_step = step;
    }
  }
  const int top = paths[cut_side][cut_step];
  const int size = nodes_[top].size;
  for (int step = cut_step + 1; step < lengths[cut_side]; ++step) {
    nodes_[paths[cut_side][step]].size -= size;
  }
  for (int step = 0; step < lengths[1 - cut_side]; ++step) {
    nodes_[paths[1 - cut_side][step]].size += size;
  }
  detach(top, kSign[cut_side == 0] * entering.reduced_cost);
  attach(ends[cut_side], top, ends[1 - cut_side], shipped, basis);
  return shipped;
}

TransportResult TransportSimplex::optimise(const CostRows& costs, Basis basis) {
  const int n_nodes = costs.n_sources + costs.n_sinks;
  if (static_cast<int>(nodes_.size()) < n_nodes) {
    potential_.resize(n_nodes);
    nodes_.resize(n_nodes);
    moved_.resize(n_nodes);
    path_.resize(2 * nodes_.size());
  }
  next_block_ = 0;
  TransportResult result{0, 0};
  // Rounding builds up in shifted potentials, so they are found afresh now and
  // then, and the last word rests on fresh ones.
  for (int stalled = 0;;) {
    const auto next_offer = [&] {
      return stalled > n_nodes ? first_saving(costs) : price(costs);
    };
    result.cost = find_potentials(costs, basis);
    Offer offer = next_offer();
    if (!(offer.reduced_cost < -kSlack)) return result;
    if (result.pivots == 0) build_ring(n_nodes, basis);
    for (int i = 0; i < n_nodes && offer.reduced_cost < -kSlack; ++i) {
      stalled = pivot(costs, offer, basis) > 0 ? 0 : stalled + 1;
      ++result.pivots;
      offer = next_offer();
    }
    for (int place = 1; place < n_nodes; ++place) {
      basis.order[place] = nodes_[basis.order[place - 1]].next;
    }
  }
}

}  // namespace ergodic
