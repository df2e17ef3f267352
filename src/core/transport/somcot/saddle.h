// The variables of the saddle-point problem that SOMCOT solves (Calo and others
// 2025, "Distances for Markov chains from sample streams"), laid out for SIMD.
//
// With nu_x and nu_y the discounted occupancies of each chain's moves, the
// distance is the least <mu, cost> over distributions mu(x, y, x', y') and
// conditionals lambda_x(y | x) and lambda_y(x | y) for which
//   sum over y' of mu   = nu_x(x, x') lambda_x(y | x),
//   sum over x' of mu   = nu_y(y, y') lambda_y(x | y),
//   mass leaving (x, y) = (1 - gamma) [start] + gamma mass landing on it.
// Their duals are alpha_x(x, y, x'), alpha_y(x, y, y') and V(x, y).
//
// The states of the second chain are taken four at a time, as the lanes of a
// "strip". The k-th moves of those states are the strip's k-th "slot". Every
// sum that a round needs is then within a lane, on dense and sparse chains
// alike. Lanes without a state or a move hold no mass.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/transport/chain_pair.h"
#include "core/transport/somcot/lanes.h"

namespace ergodic::somcot {

// A primal variable, and its weighted sum over the rounds since a restart.
struct Primal {
  Lanes value;
  Lanes sum;
};

struct Dual {
  Lanes value;
  Lanes sum;
  // The most mass that its constraint has had since a restart.
  Lanes scale;
  // The marginal of mu that it constrains.
  Lanes marginal;
};

// What is held by pair of states.
struct Pair {
  Lanes cost;
  // The start distribution times 1 - gamma.
  Lanes source;
  // mu(x, y, x, y), and the sum over rounds of the mass that leaves the pair.
  Lanes stay;
  Lanes coupling_sum;
  Primal y_given_x;
  Primal x_given_y;
  // V, and the value of it that the primal step uses.
  Dual flow;
  Lanes flow_ahead;
};

// What the rounds know of one move.
struct MoveWeights {
  double chance = 0;
  // nu.
  double occupancy = 0;
  // The weight of the move's duals in the gradient of the conditional.
  double pull = 0;
};

struct Slot {
  // By lane: the cell of the second chain, or its number of cells for no move.
  std::array<int, kLanes> cell;
  std::array<int, kLanes> to;
};

struct Strip {
  int n_lanes;
  std::array<int, kLanes> state;
  // By lane: the slot of the move to the same state, or -1.
  std::array<int, kLanes> loop;
  int first_slot;
  int n_slots;
};

// One strip's share of the tables, which begins at these pointers.
struct StripTables {
  const Slot* slots;
  // By x.
  Pair* pairs;
  // By cell of the first chain.
  Dual* x_duals;
  // By x, and then by slot.
  Dual* y_duals;
  // By cell of the first chain, and then by slot.
  Primal* mu;
};

struct Saddle {
  // All variables are zero. mu has an entry for every two cells of `support`,
  // whose values are not read. A share `spread` of the start is spread evenly
  // over all pairs.
  Saddle(ChainPair support, double spread);

  int n() const { return chains.x.n_states(); }
  int m() const { return chains.y.n_states(); }
  int n_parts() const { return static_cast<int>(part_ends.size()) - 1; }
  StripTables tables(int strip);
  // Where (x, y) is in a plain table that lists pairs by y, and then by x.
  std::size_t by_y(int x, int y) const {
    return static_cast<std::size_t>(y) * n() + x;
  }

  // Single entries, for work outside the rounds. Each holds that of `y` in
  // lane(y). i and j are cells of the two chains.
  int lane(int y) const { return places[y] % kLanes; }
  Pair& pair(int x, int y) { return tables(places[y] / kLanes).pairs[x]; }
  Dual& x_dual(int i, int y) { return tables(places[y] / kLanes).x_duals[i]; }
  Dual& y_dual(int x, int y, int j) {
    return tables(places[y] / kLanes).y_duals[in_row(x, y, j)];
  }
  double& mass(int i, int y, int j) {
    return tables(places[y] / kLanes).mu[in_row(i, y, j)].value[lane(y)];
  }

  ChainPair chains;
  double spread;
  // By cell, and then one of zeros.
  std::vector<MoveWeights> x_moves;
  std::vector<MoveWeights> y_moves;
  std::vector<Strip> strips;
  std::vector<Slot> slots;
  // By state of the second chain: its strip times kLanes, plus its lane.
  std::vector<int> places;
  // Threads share the strips in these parts, which depend on the sizes alone.
  std::vector<int> part_ends;

  std::vector<Pair> pairs;
  std::vector<Dual> x_duals;
  std::vector<Dual> y_duals;
  std::vector<Primal> mu;
  // The mass that lands on each pair, by y.
  std::vector<double> inflow;
  // mu and its marginals are held times this. Dividing by it in the next round
  // saves a pass over the table.
  double total = 1;
  // Nearly the mean gradient of mu. It is subtracted, to keep `total` near 1.
  double centre = 0;
  // The sum of the weights of the rounds since a restart.
  double weight_sum = 0;
  Instructions instructions = fastest_instructions();

 private:
  std::size_t in_row(int row, int y, int j) const {
    return static_cast<std::size_t>(row) * strips[places[y] / kLanes].n_slots +
           (j - chains.y.begin(y));
  }
};

inline StripTables Saddle::tables(int strip) {
  const auto index = static_cast<std::size_t>(strip);
  const auto first = static_cast<std::size_t>(strips[strip].first_slot);
  const int x_cells = chains.x.n_cells();
  return {&slots[first], &pairs[index * n()], &x_duals[index * x_cells],
          &y_duals[first * n()], &mu[first * x_cells]};
}

// The paper's bounds on alpha and on V.
inline double move_radius(double gamma) { return 6 / (1 - gamma); }
inline double flow_radius(double gamma) { return 2 / (1 - gamma); }

}  // namespace ergodic::somcot
