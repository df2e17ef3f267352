// SOMCOT's coupling mu(x, y, x', y') is a distribution over a move of each
// chain, and too large to store. Four smaller tables stand in for it: either
// its marginals, or the terms whose sum is its logarithm.
#pragma once

#include <vector>

#include "core/transport/chain_pair.h"

namespace ergodic {

// One number for each (x, y, x'), each (x, y, y'), each (x, y) and each
// (x', y'). The first two follow x_moves_at() and y_moves_at().
struct CouplingTables {
  explicit CouplingTables(const ChainPair& chains)
      : x_moves(n_x_moves(chains), 0.0),
        y_moves(n_y_moves(chains), 0.0),
        from(chains.n_pairs(), 0.0),
        to(chains.n_pairs(), 0.0) {}

  std::vector<double> x_moves;
  std::vector<double> y_moves;
  std::vector<double> from;
  std::vector<double> to;
};

// A way to sum the terms of mu, one state x at a time, when log mu is the sum
// of four such tables. Sums are multiples of exp(level), which the caller
// picks.
class TermSummer {
 public:
  virtual ~TermSummer() = default;

  virtual void begin(const CouplingTables& logs) = 0;
  // Readies the terms that leave x, and returns about the logarithm of the
  // greatest. Terms far under exp(level) need not be kept.
  virtual double prepare(int x, const CouplingTables& logs, double level) = 0;
  // Writes their marginals, but keeps back what they add to `to`.
  virtual void add(int x, double level, CouplingTables& marginals) = 0;
  // Multiplies what was kept back by `factor`.
  virtual void rescale(double factor) = 0;
  // Writes it to `to`, by pair.
  virtual void end(std::vector<double>& to) = 0;
};

// A term whose logarithm is this far under the level cannot change a sum.
constexpr double kNegligible = -60;

}  // namespace ergodic
