#include "core/minimax/minimax.h"

namespace ergodic {

std::vector<RowTester> plan_rows(const SparseRows& reference, RowMethod method,
                                 double eps, double delta) {
  const int n_states = reference.n_states();
  const RowTarget target{2 * eps, delta / (2 * n_states), delta};
  std::vector<RowTester> testers;
  testers.reserve(n_states);
  for (int state = 0; state < n_states; ++state) {
    testers.emplace_back(
        std::vector<double>(reference.values.begin() + reference.begin(state),
                            reference.values.begin() + reference.end(state)),
        reference.size(state) < n_states, method, target);
  }
  return testers;
}

std::vector<RowVerdict> test_rows(const SparseRows& reference,
                                  const std::vector<RowTester>& testers,
                                  const std::vector<int>& path,
                                  const std::vector<std::int64_t>& quotas) {
  std::vector<std::vector<int>> successors(reference.n_states());
  const auto is_full = [&](int state) {
    return static_cast<std::int64_t>(successors[state].size()) == quotas[state];
  };
  for (std::size_t at = 1; at < path.size(); ++at) {
    const int from = path[at - 1];
    if (is_full(from)) continue;
    const int cell = reference.find(from, path[at]);
    successors[from].push_back(cell < 0 ? reference.size(from)
                                        : cell - reference.begin(from));
  }
  std::vector<RowVerdict> verdicts(reference.n_states());
  for (int state = 0; state < reference.n_states(); ++state) {
    if (is_full(state))
      verdicts[state] = testers[state].test(successors[state]);
  }
  return verdicts;
}

}  // namespace ergodic
