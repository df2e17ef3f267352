#include "core/minimax/minimax.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ergodic {
namespace {

// The last bits of a stationary mass must not add a step to a length.
constexpr double kRoundingAllowance = 1 - 1e-13;

RowTester row_tester(const MinimaxProblem& problem, RowMethod method,
                     int state) {
  const SparseRows& rows = problem.reference;
  const int n_states = rows.n_states();
  return {std::vector<double>(rows.values.begin() + rows.begin(state),
                              rows.values.begin() + rows.end(state)),
          rows.size(state) < n_states,
          method,
          {2 * problem.eps, problem.delta / (2 * n_states), problem.delta}};
}

int place_of_largest(const std::vector<double>& values) {
  return static_cast<int>(std::max_element(values.begin(), values.end()) -
                          values.begin());
}

}  // namespace

double visit_check_moves(const std::vector<double>& hitting_times,
                         double chance) {
  const auto failure = [&](double moves) {
    double sum = 0;
    for (const double time : hitting_times) {
      sum += 1.42 * std::exp(-0.0857 * moves / time) +
             1.15 * std::exp(-moves / (24 * time));
    }
    return sum;
  };
  // Each state's two terms are at most 2.57 exp(-n / (24 H)).
  const auto n_states = static_cast<double>(hitting_times.size());
  double high = std::ceil(24 * hitting_times[place_of_largest(hitting_times)] *
                          std::log(2.57 * n_states / chance));
  double low = 0;
  while (high - low > std::max(1.0, 1e-15 * high)) {
    const double middle = std::floor(low / 2 + high / 2);
    (failure(middle) <= chance ? high : low) = middle;
  }
  return high;
}

MinimaxPlan plan_minimax(const MinimaxProblem& problem,
                         const std::vector<RowMethod>& methods) {
  const int n_states = problem.reference.n_states();
  MinimaxPlan plan;
  double least_need = HUGE_VAL;
  for (const RowMethod method : methods) {
    std::vector<double> successors(n_states);
    double need = 0;
    for (int state = 0; state < n_states; ++state) {
      successors[state] = row_tester(problem, method, state).required();
      need = std::max(need, successors[state] / problem.stationary[state]);
    }
    if (plan.successors.empty() || need < least_need) {
      least_need = need;
      plan.method = method;
      plan.successors = std::move(successors);
    }
  }
  for (int state = 0; state < n_states; ++state) {
    plan.lengths.push_back(
        1 + std::ceil(2 * plan.successors[state] / problem.stationary[state] *
                      kRoundingAllowance));
  }
  plan.gate_length =
      1 + visit_check_moves(problem.hitting_times, problem.delta / 2);
  const double for_rows = plan.lengths[place_of_largest(plan.lengths)];
  plan.length = std::max(plan.gate_length, for_rows);
  plan.limiting_state = place_of_largest(
      plan.gate_length > for_rows ? problem.hitting_times : plan.lengths);
  return plan;
}

MinimaxOutcome run_minimax(const MinimaxProblem& problem,
                           const MinimaxPlan& plan, const CodedPath& path) {
  const SparseRows& reference = problem.reference;
  const int n_states = reference.n_states();
  MinimaxOutcome outcome{std::vector<StateOutcome>(n_states)};
  std::vector<std::size_t> quotas(n_states);
  std::vector<std::vector<int>> successors(n_states);
  for (int state = 0; state < n_states; ++state) {
    const double expected =
        static_cast<double>(path.length - 1) * problem.stationary[state];
    outcome.states[state].expected = expected;
    quotas[state] = static_cast<std::size_t>(std::ceil(expected / 2));
    successors[state].reserve(quotas[state]);
  }
  for (std::int64_t time = 1; time < path.length; ++time) {
    const int from = path.state_of[path.codes[time - 1]];
    const int to = path.state_of[path.codes[time]];
    ++outcome.states[from].visits;
    outcome.stays += to == from ? 1 : 0;
    if (successors[from].size() == quotas[from]) continue;
    const int cell = reference.find(from, to);
    successors[from].push_back(cell < 0 ? reference.size(from)
                                        : cell - reference.begin(from));
  }
  for (int state = 0; state < n_states; ++state) {
    StateOutcome& own = outcome.states[state];
    own.passed_visit_check = std::abs(static_cast<double>(own.visits) -
                                      own.expected) <= own.expected / 2;
    if (successors[state].size() == quotas[state]) {
      own.row = row_tester(problem, plan.method, state).test(successors[state]);
    }
    outcome.rejected |= !own.passed_visit_check || own.row.rejected;
  }
  if (static_cast<double>(path.length) >=
      (outcome.rejected ? plan.gate_length : plan.length)) {
    outcome.decision = outcome.rejected ? Decision::kReject : Decision::kAccept;
  }
  return outcome;
}

}  // namespace ergodic
