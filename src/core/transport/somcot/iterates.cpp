#include "core/transport/somcot/iterates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "core/transport/discounted.h"
#include "core/transport/view.h"

namespace ergodic::somcot {
namespace {

// The discounted occupancy of `chain` from `start`, of which a share `spread`
// is spread over all states, so that none has an occupancy of zero.
std::vector<double> spread_occupancy(const SparseRows& chain, int start,
                                     double gamma, double spread,
                                     const Execution& execution) {
  const int n = chain.n_states();
  std::vector<double> shares(n, (1 - gamma) * spread / n);
  shares[start] += (1 - gamma) * (1 - spread);
  // The transposed system's unknowns are the shares times the diagonal.
  SplitSystem system = discounted_system(chain, gamma);
  system.transpose();
  view(shares).array() *= system.diagonal().array();
  const std::vector<double> source = shares;
  DiscountedSolver().solve(system, source, std::max(1e-13 * (1 - gamma), 1e-15),
                           execution, shares);
  view(shares).array() /= system.diagonal().array();
  view(shares) = view(shares).cwiseMax((1 - gamma) * spread / n);
  return shares;
}

// Sets `moves`, by cell of `support`, and gives the occupancy of the states.
std::vector<double> weigh_moves(const SparseRows& support,
                                const SparseRows& chain, int start,
                                double gamma, double spread,
                                std::vector<MoveWeights>& moves,
                                const Execution& execution) {
  const std::vector<double> chances = on_support(support, chain);
  std::vector<double> shares =
      spread_occupancy(chain, start, gamma, spread, execution);
  for (int state = 0; state < support.n_states(); ++state) {
    for (int cell = support.begin(state); cell < support.end(state); ++cell) {
      moves[cell] = {chances[cell], shares[state] * chances[cell],
                     chances[cell]};
    }
  }
  return shares;
}

// For the pair (x, y), the gradient of mu at the cells i and j, less its mean.
double excess_gradient(Saddle& saddle, int x, int y, int i, int j) {
  const ChainPair& chains = saddle.chains;
  const int to = chains.y.columns[j];
  const double next =
      saddle.pair(chains.x.columns[i], to).flow.value[saddle.lane(to)];
  const Pair& pair = saddle.pair(x, y);
  const Lanes own = pair.cost - pair.flow.value - saddle.x_dual(i, y).value -
                    saddle.y_dual(x, y, j).value;
  return own[saddle.lane(y)] + chains.gamma * next - saddle.centre;
}

// Opens or closes a row or a column of the block of mu at the pair (x, y): the
// cells from `i` up to `i_end`, by those from `j` up to `j_end`. `dual` is its
// own.
void reset_line(Saddle& saddle, int x, int y, int i, int i_end, int j,
                int j_end, Dual& dual) {
  const int lane = saddle.lane(y);
  const double outflow = saddle.pair(x, y).flow.marginal[lane];
  double least = std::numeric_limits<double>::infinity();
  for (; i < i_end; ++i) {
    for (int k = j; k < j_end; ++k) {
      const double chance = saddle.x_moves[i].chance * saddle.y_moves[k].chance;
      saddle.mass(i, y, k) = outflow * chance;
      if (chance == 0) continue;
      least = std::min(least, excess_gradient(saddle, x, y, i, k));
    }
  }
  if (std::isinf(least)) return;
  dual.value[lane] += least;
  dual.sum[lane] = saddle.weight_sum * dual.value[lane];
}

// Calls visit(state, cell) for each move whose chance is zero in just one of
// `before` and `after`. Gives whether there was any.
template <typename Visit>
bool each_change(const SparseRows& support,
                 const std::vector<MoveWeights>& before,
                 const std::vector<MoveWeights>& after, const Visit& visit) {
  bool changed = false;
  for (int state = 0; state < support.n_states(); ++state) {
    for (int cell = support.begin(state); cell < support.end(state); ++cell) {
      if ((before[cell].chance > 0) == (after[cell].chance > 0)) continue;
      visit(state, cell);
      changed = true;
    }
  }
  return changed;
}

// Calls visit(table, variable) on each variable in the order of Iterates.
template <typename Visit>
void each_stored(Saddle& saddle, Iterates& iterates, const Execution& execution,
                 const Visit& visit) {
  const SparseRows& chain = saddle.chains.y;
  for (int y = 0; y < saddle.m(); ++y) {
    execution.report(0);
    const int lane = saddle.lane(y);
    for (int i = 0; i < saddle.chains.x.n_cells(); ++i) {
      if (saddle.x_moves[i].chance == 0) continue;
      visit(iterates.x_duals, saddle.x_dual(i, y).value[lane]);
      for (int j = chain.begin(y); j < chain.end(y); ++j) {
        if (saddle.y_moves[j].chance == 0) continue;
        visit(iterates.mu, saddle.mass(i, y, j));
      }
    }
    for (int j = chain.begin(y); j < chain.end(y); ++j) {
      for (int x = 0; x < saddle.n() && saddle.y_moves[j].chance > 0; ++x) {
        visit(iterates.y_duals, saddle.y_dual(x, y, j).value[lane]);
      }
    }
    for (int x = 0; x < saddle.n(); ++x) {
      Pair& pair = saddle.pair(x, y);
      for (Lanes* field :
           {&pair.flow.value, &pair.y_given_x.value, &pair.x_given_y.value,
            &pair.coupling_sum, &pair.y_given_x.sum, &pair.x_given_y.sum}) {
        visit(iterates.by_pair, (*field)[lane]);
      }
    }
  }
}

// Calls visit(variable) on each Primal and each Dual.
template <typename Visit>
void each_variable(Saddle& saddle, const Visit& visit) {
  for (Primal& entry : saddle.mu) visit(entry);
  for (Dual& dual : saddle.x_duals) visit(dual);
  for (Dual& dual : saddle.y_duals) visit(dual);
  for (Pair& pair : saddle.pairs) {
    visit(pair.y_given_x);
    visit(pair.x_given_y);
    visit(pair.flow);
  }
}

}  // namespace

std::vector<double> on_support(const SparseRows& support,
                               const SparseRows& chain) {
  std::vector<double> values(support.n_cells() + 1);
  for (int from = 0; from < chain.n_states(); ++from) {
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      values.at(support.find(from, chain.columns[cell])) = chain.values[cell];
    }
  }
  return values;
}

void start_independent(Saddle& saddle, const SparseRows& x, const SparseRows& y,
                       double spread, const Execution& execution) {
  const ChainPair& chains = saddle.chains;
  const std::vector<double> x_shares =
      weigh_moves(chains.x, x, chains.start_x, chains.gamma, spread,
                  saddle.x_moves, execution);
  const std::vector<double> y_shares =
      weigh_moves(chains.y, y, chains.start_y, chains.gamma, spread,
                  saddle.y_moves, execution);
  for (int b = 0; b < saddle.m(); ++b) {
    for (int a = 0; a < saddle.n(); ++a) {
      saddle.pair(a, b).y_given_x.value[saddle.lane(b)] = y_shares[b];
      saddle.pair(a, b).x_given_y.value[saddle.lane(b)] = x_shares[a];
    }
    for (int i = 0; i < chains.x.n_cells(); ++i) {
      for (int j = chains.y.begin(b); j < chains.y.end(b); ++j) {
        saddle.mass(i, b, j) =
            saddle.x_moves[i].occupancy * saddle.y_moves[j].occupancy;
      }
    }
    execution.report(0);
  }
}

bool refit(Saddle& saddle, const SparseRows& x, const SparseRows& y,
           const Execution& execution) {
  const ChainPair& chains = saddle.chains;
  std::vector<MoveWeights> before = saddle.x_moves;
  weigh_moves(chains.x, x, chains.start_x, chains.gamma, saddle.spread,
              saddle.x_moves, execution);
  const bool x_changed =
      each_change(chains.x, before, saddle.x_moves, [&](int a, int i) {
        for (int b = 0; b < saddle.m(); ++b) {
          reset_line(saddle, a, b, i, i + 1, chains.y.begin(b), chains.y.end(b),
                     saddle.x_dual(i, b));
        }
      });
  before = saddle.y_moves;
  weigh_moves(chains.y, y, chains.start_y, chains.gamma, saddle.spread,
              saddle.y_moves, execution);
  const bool y_changed =
      each_change(chains.y, before, saddle.y_moves, [&](int b, int j) {
        for (int a = 0; a < saddle.n(); ++a) {
          reset_line(saddle, a, b, chains.x.begin(a), chains.x.end(a), j, j + 1,
                     saddle.y_dual(a, b, j));
        }
      });
  return x_changed || y_changed;
}

void take_means(Saddle& saddle) {
  const double share = 1 / saddle.weight_sum;
  each_variable(saddle, [&](auto& entry) { entry.value = share * entry.sum; });
  saddle.total = 1;
}

void forget_rounds(Saddle& saddle) {
  each_variable(saddle, [](auto& entry) {
    const Lanes value = entry.value;
    entry = {};
    entry.value = value;
  });
  for (Pair& pair : saddle.pairs) pair.coupling_sum = 0;
  saddle.weight_sum = 0;
}

void save(Saddle& saddle, Iterates& iterates, const Execution& execution) {
  iterates.mu.reserve(static_cast<std::size_t>(saddle.chains.x.n_cells()) *
                      saddle.chains.y.n_cells());
  each_stored(
      saddle, iterates, execution,
      [](std::vector<double>& table, double value) { table.push_back(value); });
  iterates.centre = saddle.centre;
  iterates.weight_sum = saddle.weight_sum;
}

void load(Iterates& iterates, Saddle& saddle, const Execution& execution) {
  std::vector<double>* const tables[] = {&iterates.mu, &iterates.x_duals,
                                         &iterates.y_duals, &iterates.by_pair};
  std::size_t taken[4] = {};
  bool sound = std::isfinite(iterates.centre) && iterates.weight_sum >= 0;
  each_stored(saddle, iterates, execution,
              [&](const std::vector<double>& table, double& value) {
                std::size_t& at =
                    taken[std::find(tables, tables + 4, &table) - tables];
                sound = sound && at < table.size() && std::isfinite(table[at]);
                if (sound) value = table[at++];
              });
  for (int k = 0; k < 4; ++k) sound = sound && taken[k] == tables[k]->size();
  if (!sound) throw std::invalid_argument("The saved iterates are damaged.");
  for (std::vector<double>* table : tables) std::vector<double>().swap(*table);
  saddle.centre = iterates.centre;
  saddle.weight_sum = iterates.weight_sum;
}

}  // namespace ergodic::somcot
