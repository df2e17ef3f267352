// Setting SOMCOT's variables between rounds: the start, new moves, restarts,
// and the form in which users store them. After each change, call
// Rounds::measure().
#pragma once

#include <vector>

#include "core/support/parallel.h"
#include "core/transport/somcot/saddle.h"

namespace ergodic::somcot {

// Where a run stands, whatever the layout. All is empty before the first round.
struct Iterates {
  // By y, then by cell of the first chain, then by move of y.
  std::vector<double> mu;
  // By y, and then by cell of the first chain.
  std::vector<double> x_duals;
  // By cell of the second chain, and then by x.
  std::vector<double> y_duals;
  // By y and then by x: V, the two conditionals, and the sums over rounds of
  // the coupling and the conditionals.
  std::vector<double> by_pair;
  double centre = 0;
  double weight_sum = 0;
  double rounds = 0;
  // For theory steps: the rounds that the first call planned, and the sum of
  // the squared weights.
  double horizon = 0;
  double square_sum = 0;
};

// The entries of `chain` by cell of `support`, which must hold all its moves,
// and then a zero.
std::vector<double> on_support(const SparseRows& support,
                               const SparseRows& chain);

// Gives the rounds the chances and occupancies of `x` and `y`, and begins with
// the two chains independent and the duals zero. The occupancies are those of a
// start of which a share `spread` is spread over all states.
void start_independent(Saddle& saddle, const SparseRows& x, const SparseRows& y,
                       double spread, const Execution& execution);

// Gives the rounds newer estimates `x` and `y`. A move that has gone loses its
// mass. A new one gets that of independent chains, and the largest dual that
// would not make it grow. Returns whether mu has changed.
bool refit(Saddle& saddle, const SparseRows& x, const SparseRows& y,
           const Execution& execution);

// Sets all six variables to their means since the last restart.
void take_means(Saddle& saddle);
// Begins new means, and forgets the scales of the duals.
void forget_rounds(Saddle& saddle);

// save() fills the empty tables of `iterates` with the variables of the moves
// that have a positive chance. load() empties them again, and throws
// std::invalid_argument if they do not fit.
void save(Saddle& saddle, Iterates& iterates, const Execution& execution);
void load(Iterates& iterates, Saddle& saddle, const Execution& execution);

}  // namespace ergodic::somcot
