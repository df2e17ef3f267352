// Chains for the tests of the transport solvers.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "core/random/stream.h"
#include "core/transport/chain_pair.h"
#include "core/transport/discounted.h"
#include "core/transport/occupancy.h"

namespace ergodic::examples {

using Rows = std::vector<std::vector<double>>;

inline SparseRows table(const Rows& rows) {
  SparseRows result;
  for (const std::vector<double>& row : rows) {
    for (int to = 0; to < static_cast<int>(row.size()); ++to) {
      if (row[to] > 0) result.add(to, row[to]);
    }
    result.close_row();
  }
  return result;
}

inline SparseRows chain(Rows rows) {
  for (std::vector<double>& row : rows) {
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& value : row) value /= total;
  }
  return table(rows);
}

// Each move is allowed with chance `density`, and a cycle always is.
inline SparseRows random_chain(int n, double density, Stream& stream) {
  Rows rows(n, std::vector<double>(n, 0.0));
  for (int from = 0; from < n; ++from) {
    for (int to = 0; to < n; ++to) {
      if (to == (from + 1) % n || stream.uniform() < density) {
        rows[from][to] = stream.uniform();
      }
    }
  }
  return chain(rows);
}

inline ChainPair random_pair(int n, int m, double density, double gamma,
                             Stream& stream) {
  ChainPair chains{random_chain(n, density, stream),
                   random_chain(m, density, stream),
                   std::vector<double>(static_cast<std::size_t>(n) * m), gamma};
  for (double& cost : chains.cost) cost = stream.uniform();
  return chains;
}

// Occupancy samples from state 0.
inline std::vector<Move> draws(const SparseRows& chain, double gamma, int count,
                               std::uint64_t key) {
  OccupancySampler sampler(chain, state_occupancy(chain, 0, gamma).shares, key);
  std::vector<Move> moves(count);
  for (Move& move : moves) move = sampler.draw();
  return moves;
}

inline std::vector<double> gaps(const std::vector<double>& x,
                                const std::vector<double>& y) {
  std::vector<double> cost;
  for (const double a : x) {
    for (const double b : y) cost.push_back(std::abs(a - b));
  }
  return cost;
}

// One chain picks its fate a step before the other, which cannot follow. They
// differ from time 2 on with chance 1/2, so the distance is gamma^2 / 2.
inline ChainPair early_and_late_choice(double gamma) {
  return {chain({{0, 1, 1, 0, 0},
                 {0, 0, 0, 1, 0},
                 {0, 0, 0, 0, 1},
                 {0, 0, 0, 1, 0},
                 {0, 0, 0, 0, 1}}),
          chain({{0, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}}),
          gaps({0, 0, 0, 0, 1}, {0, 0, 0, 1}), gamma};
}

}  // namespace ergodic::examples
