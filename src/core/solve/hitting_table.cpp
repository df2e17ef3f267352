#include "core/solve/hitting_table.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/chain/classes.h"
#include "core/chain/dense_rows.h"
#include "core/chain/routes.h"
#include "core/solve/exit_system.h"
#include "core/solve/hitting.h"
#include "core/solve/hitting_pairs.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

using States = std::vector<int>;

// A finite time as the table holds it: NaN if it must be found again.
double if_sure(double time) { return time < kLongestSureTime ? time : NAN; }

// The times into the closed class `members`: from itself, and from `feeders`,
// the transient states that can end nowhere else.
void fill_closed(const SparseRows& chain, const States& members,
                 const States& feeders, const SolverSettings& settings,
                 HittingTable& table) {
  const int size = static_cast<int>(members.size());
  const auto store = [&](const States& starts, const Matrix& times) {
    for (int i = 0; i < times.rows(); ++i) {
      for (int j = 0; j < size; ++j) {
        table.times(starts[i], members[j]) = if_sure(times(i, j));
      }
    }
  };
  Matrix within = pair_times(rows_to_matrix(confine(chain, members).rates),
                             settings.execution);
  store(members, within);
  if (feeders.empty()) return;

  // Columns that will be found again must not spoil the solve.
  within = (within.array() < kLongestSureTime).select(within, 0.0);
  const std::vector<int> index = indices_within(members, chain.n_states());
  Matrix costs = Matrix::Ones(static_cast<int>(feeders.size()), size);
  for (int i = 0; i < costs.rows(); ++i) {
    settings.execution.report(0);
    for (int cell = chain.begin(feeders[i]); cell < chain.end(feeders[i]);
         ++cell) {
      const int entry = index[chain.columns[cell]];
      if (entry >= 0) costs.row(i) += chain.values[cell] * within.row(entry);
    }
  }
  const ExitRewards sums = sum_until_exit(chain, feeders, costs, settings);
  store(feeders, sums.values);
  keep_worst(table.report, sums.report);
}

// The states that cannot reach the last one without passing `barrier`.
// `incoming` lists the moves into each state.
States cut_off_by(const SparseRows& incoming, int barrier) {
  const int n = incoming.n_states();
  std::vector<bool> found(n);
  States queue{n - 1};
  found[n - 1] = found[barrier] = true;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    if (static_cast<int>(queue.size()) == n - 1) return {};
    for (int cell = incoming.begin(queue[head]);
         cell < incoming.end(queue[head]); ++cell) {
      const int from = incoming.columns[cell];
      if (!found[from]) queue.push_back(from);
      found[from] = true;
    }
  }
  States cut;
  for (int state = 0; state < n; ++state) {
    if (!found[state]) cut.push_back(state);
  }
  return cut;
}

// A transient state is sure to be hit only if every way out passes it. What
// happens after leaving then plays no part, so the chain may as well start
// afresh, which makes it irreducible.
void fill_transient(const SparseRows& chain, const States& transient,
                    const Execution& execution, Matrix& times) {
  const int n = static_cast<int>(transient.size());
  const SparseRows leaving = with_exit_state(confine(chain, transient));
  const SparseRows incoming = incoming_moves(leaving);
  Matrix restarted;
  for (int j = 0; j < n; ++j) {
    execution.report(static_cast<double>(j) / n);
    const States sure = cut_off_by(incoming, j);
    if (!sure.empty() && restarted.size() == 0) {
      restarted = rows_to_matrix(leaving);
      restarted.row(n).setConstant(1.0 / n);
      restarted = pair_times(restarted, execution);
    }
    for (const int i : sure) {
      times(transient[i], transient[j]) = if_sure(restarted(i, j));
    }
  }
}

// For each state, the one closed class in which it ends, or -1 for several.
std::vector<int> only_endings(const SparseRows& chain, const Classes& classes) {
  constexpr int kUnknown = -2;
  const SparseRows incoming = incoming_moves(chain);
  std::vector<int> ending(chain.n_states(), kUnknown);
  States changed;
  for (int state = 0; state < chain.n_states(); ++state) {
    if (!classes.closed[classes.of_state[state]]) continue;
    ending[state] = classes.of_state[state];
    changed.push_back(state);
  }
  while (!changed.empty()) {
    const int to = changed.back();
    changed.pop_back();
    for (int cell = incoming.begin(to); cell < incoming.end(to); ++cell) {
      int& own = ending[incoming.columns[cell]];
      if (own == ending[to] || own == -1) continue;
      own = own == kUnknown ? ending[to] : -1;
      changed.push_back(incoming.columns[cell]);
    }
  }
  return ending;
}

}  // namespace

HittingTable hitting_table(const SparseRows& chain,
                           const SolverSettings& settings) {
  const int n = chain.n_states();
  const Classes classes = find_classes(chain);
  const std::vector<int> ending = only_endings(chain, classes);
  std::vector<States> members(classes.count());
  std::vector<States> feeders(classes.count());
  States transient;
  for (int state = 0; state < n; ++state) {
    const bool closed = classes.closed[classes.of_state[state]];
    if (!closed) transient.push_back(state);
    if (ending[state] >= 0) {
      (closed ? members : feeders)[ending[state]].push_back(state);
    }
  }

  HittingTable table{Matrix::Constant(n, n, HUGE_VAL), false, {}};
  for (int own = 0; own < classes.count(); ++own) {
    if (!classes.closed[own]) continue;
    fill_closed(chain, members[own], feeders[own], settings, table);
  }
  fill_transient(chain, transient, settings.execution, table.times);
  table.times.diagonal().setZero();

  for (int j = 0; j < n; ++j) {
    if (!table.times.col(j).array().isNaN().any()) continue;
    settings.execution.report(static_cast<double>(j) / n);
    std::vector<bool> target(n);
    target[j] = true;
    const HittingTimes column = hitting_times(chain, target, settings);
    table.times.col(j) = Vector::Map(column.times.data(), n);
    table.overflowed = table.overflowed || column.overflowed;
    keep_worst(table.report, column.report);
  }
  return table;
}

}  // namespace ergodic
