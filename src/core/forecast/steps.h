// Following a chain for a number of steps, in time linear in its entries times
// the steps. Chances are sums of positive terms, so small ones keep their
// digits. Those below the smallest normal double become zero.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// The chain that makes each move. All have the same states.
struct Timetable {
  std::vector<SparseRows> chains;
  // For each move, a position in `chains`. Empty if the first makes them all.
  std::vector<int> turns;

  int turn(std::int64_t move) const { return turns.empty() ? 0 : turns[move]; }
  int n_states() const { return chains.front().n_states(); }
};

// Rising numbers of moves, and a table with a row for each, stored by column.
using Steps = std::vector<std::int64_t>;
using StepTable = Eigen::Map<Eigen::MatrixXd>;

// The distribution after each of `steps`. State i is added to column i modulo
// the number of columns, which takes a history to its latest state.
void forecast(const Timetable& timetable, const std::vector<double>& start,
              const Steps& steps, StepTable table, const Execution& execution);

// The chance of having been in `target` by each of `steps`, with a column for
// each of `starts`. If the chain changes, the cost grows by the number of
// starts or half the number of rows, whichever is less.
void passage_chances(const Timetable& timetable,
                     const std::vector<bool>& target,
                     const std::vector<int>& starts, const Steps& steps,
                     StepTable table, const Execution& execution);

// From each state, the expected sum over `n_moves` moves or until `target`. A
// move by chain c pays row c of `rewards`, and multiplies all later payments by
// discounts[c].
std::vector<double> horizon_reward(const Timetable& timetable,
                                   const Matrix& rewards,
                                   const std::vector<double>& discounts,
                                   const std::vector<bool>& target,
                                   std::int64_t n_moves,
                                   const Execution& execution);

}  // namespace ergodic
