// The transport simplex, restartable from the basis of an earlier cost.
#pragma once

#include <vector>

#include "core/transport/exact/pricing.h"

namespace ergodic {

// A spanning tree on the sources, numbered first, and the sinks of a transport
// problem, in storage that the caller owns. Each node holds its parent and the
// mass that it exchanges with it. The root's parent is -1. `order` lists the
// nodes, each after its parent.
struct Basis {
  int* order;
  int* parent;
  double* flow;
};

struct TransportResult {
  double cost;
  int pivots;
};

// Savings smaller than this are rounding error. The total mass is 1, so an
// "optimal" plan costs at most this more than the best.
constexpr double kSlack = 1e-14;

// Scratch space for one thread.
class TransportSimplex {
 public:
  explicit TransportSimplex(Instructions instructions = fastest_instructions())
      : cheapest_(pricing_kernel(instructions)) {}

  // Every route, from the cheapest to the dearest.
  static void sort_routes(const CostRows& costs, std::vector<Route>& routes);

  // A first basis, which ships all it can along each of `routes` in turn.
  void start(const CostRows& costs, const std::vector<Route>& routes,
             const double* supply, const double* demand, Basis basis);

  // Pivots from a feasible basis to an optimal one.
  TransportResult optimise(const CostRows& costs, Basis basis);

 private:
  // Nodes are linked in a ring, in which each comes just before the `size` - 1
  // others of its subtree. `place` is its position in `moved_`.
  struct Node {
    int next;
    int previous;
    int size;
    int place;
  };

  void link(int first, int second) {
    nodes_[first].next = second;
    nodes_[second].previous = first;
  }
  void build_ring(int n_nodes, Basis basis);
  double find_potentials(const CostRows& costs, Basis basis);
  Offer price(const CostRows& costs);
  Offer first_saving(const CostRows& costs) const;
  double pivot(const CostRows& costs, Offer entering, Basis basis);
  void detach(int top, double shift);
  void attach(int bottom, int top, int parent, double flow, Basis basis);

  PricingKernel cheapest_;
  std::vector<double> left_;
  // A route's reduced cost is its cost, less its source's potential, plus its
  // sink's.
  std::vector<double> potential_;
  std::vector<Node> nodes_;
  std::vector<int> moved_;
  std::vector<int> path_;
  int next_block_ = 0;
};

}  // namespace ergodic
