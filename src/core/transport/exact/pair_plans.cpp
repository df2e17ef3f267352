#include "core/transport/exact/pair_plans.h"

#include <algorithm>

namespace ergodic {

struct PairPlans::Scratch {
  TransportSimplex simplex;
  std::vector<const double*> rows;
  std::vector<double> costs;
  std::vector<Route> routes;
  // Whether `routes` is the order that all pairs of full rows share.
  bool full_routes = false;
  bool changed = false;
};

PairPlans::PairPlans(const ChainPair& chains)
    : chains_(chains),
      order_(n_x_moves(chains) + n_y_moves(chains)),
      parent_(order_.size()),
      flow_(order_.size()) {}

CostRows PairPlans::gather_costs(int x, int y,
                                 const std::vector<double>& values,
                                 Scratch& scratch) const {
  const int a = chains_.x.size(x);
  const int b = chains_.y.size(y);
  const int* to_x = &chains_.x.columns[chains_.x.begin(x)];
  const int* to_y = &chains_.y.columns[chains_.y.begin(y)];
  const bool contiguous = to_y[b - 1] - to_y[0] == b - 1;
  scratch.rows.resize(a);
  if (!contiguous) scratch.costs.resize(static_cast<std::size_t>(a) * b);
  for (int i = 0; i < a; ++i) {
    const double* row = &values[chains_.pair(to_x[i], 0)];
    if (contiguous) {
      scratch.rows[i] = row + to_y[0];
      continue;
    }
    double* copy = &scratch.costs[static_cast<std::size_t>(i) * b];
    for (int j = 0; j < b; ++j) copy[j] = row[to_y[j]];
    scratch.rows[i] = copy;
  }
  return {scratch.rows.data(), a, b};
}

bool PairPlans::improve(const std::vector<double>& values,
                        const Execution& execution,
                        std::vector<double>& expected) {
  const SparseRows& p = chains_.x;
  const SparseRows& q = chains_.y;
  // A sweep over few routes is quicker than starting a thread.
  const bool small = static_cast<double>(p.n_cells()) * q.n_cells() < 5e4;
  const Execution shared{small ? 1 : execution.threads, execution.poll};
  std::vector<Scratch> scratches(std::max(shared.threads, 1));
  parallel_for(
      p.n_states(), shared, [&](std::size_t task, const Worker& worker) {
        Scratch& scratch = scratches[worker.id];
        const int x = static_cast<int>(task);
        for (int y = 0; y < q.n_states(); ++y) {
          const CostRows costs = gather_costs(x, y, values, scratch);
          const std::size_t at = basis_at(x, y);
          const Basis basis{&order_[at], &parent_[at], &flow_[at]};
          if (costs.n_sources + costs.n_sinks > 100) worker.checkpoint();
          if (!started_) {
            const bool full = costs.n_sources == p.n_states() &&
                              costs.n_sinks == q.n_states();
            if (!full || !scratch.full_routes) {
              TransportSimplex::sort_routes(costs, scratch.routes);
            }
            scratch.full_routes = full;
            scratch.simplex.start(costs, scratch.routes, &p.values[p.begin(x)],
                                  &q.values[q.begin(y)], basis);
          }
          const TransportResult plan = scratch.simplex.optimise(costs, basis);
          expected[chains_.pair(x, y)] = plan.cost;
          if (plan.pivots > 0) scratch.changed = true;
        }
      });
  bool changed = !started_;
  for (const Scratch& scratch : scratches) changed = changed || scratch.changed;
  started_ = true;
  return changed;
}

void PairPlans::write_system(SplitSystem& system) const {
  const SparseRows& p = chains_.x;
  const SparseRows& q = chains_.y;
  system.reset(chains_.n_pairs(), flow_.size() - chains_.n_pairs());
  for (int x = 0; x < p.n_states(); ++x) {
    const int a = p.size(x);
    const int* to_x = &p.columns[p.begin(x)];
    for (int y = 0; y < q.n_states(); ++y) {
      const int* to_y = &q.columns[q.begin(y)];
      const std::size_t at = basis_at(x, y);
      const int from = chains_.pair(x, y);
      const int m = q.n_states();
      for (int place = 1, last = a + q.size(y); place < last; ++place) {
        const int node = order_[at + place];
        const int parent = parent_[at + node];
        system.add(
            from,
            to_x[std::min(node, parent)] * m + to_y[std::max(node, parent) - a],
            flow_[at + node]);
      }
    }
  }
  system.finish(chains_.gamma);
}

void PairPlans::potentials(int x, int y, const std::vector<double>& values,
                           std::vector<double>& result) const {
  const int a = chains_.x.size(x);
  const int* to_x = &chains_.x.columns[chains_.x.begin(x)];
  const int* to_y = &chains_.y.columns[chains_.y.begin(y)];
  const std::size_t at = basis_at(x, y);
  result.assign(a + chains_.y.size(y), 0.0);
  for (std::size_t place = 1; place < result.size(); ++place) {
    const int node = order_[at + place];
    const int parent = parent_[at + node];
    const double cost = values[chains_.pair(to_x[std::min(node, parent)],
                                            to_y[std::max(node, parent) - a])];
    result[node] = result[parent] + (node < parent ? cost : -cost);
  }
}

}  // namespace ergodic
