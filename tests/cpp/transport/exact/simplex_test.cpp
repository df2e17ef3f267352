#include "core/transport/exact/simplex.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "transport/examples.h"

namespace ergodic {
namespace {

// One problem, solved for one cost after another from the same basis.
struct Problem {
  std::vector<double> supply;
  std::vector<double> demand;
  TransportSimplex simplex;
  std::vector<int> order{};
  std::vector<int> parent{};
  std::vector<double> flow{};

  double solve(const std::vector<double>& cost) {
    const int a = static_cast<int>(supply.size());
    const int b = static_cast<int>(demand.size());
    std::vector<const double*> rows(a);
    for (int i = 0; i < a; ++i) rows[i] = &cost[i * demand.size()];
    const CostRows costs{rows.data(), a, b};
    const bool fresh = order.empty();
    order.resize(a + b);
    parent.resize(a + b);
    flow.resize(a + b);
    const Basis basis{order.data(), parent.data(), flow.data()};
    if (fresh) {
      std::vector<Route> routes;
      TransportSimplex::sort_routes(costs, routes);
      simplex.start(costs, routes, supply.data(), demand.data(), basis);
    }
    return simplex.optimise(costs, basis).cost;
  }
};

// Uniform masses make most pivots degenerate.
TEST(Simplex, FindsTheBestAssignment) {
  Stream stream(1, 0);
  for (int n = 1; n <= 7; ++n) {
    const std::vector<double> even(n, 1.0 / n);
    Problem problem{even, even, TransportSimplex()};
    for (int trial = 0; trial < 30; ++trial) {
      std::vector<double> cost(even.size() * n);
      for (double& value : cost) value = std::floor(4 * stream.uniform()) / 4;
      std::vector<int> match(n);
      std::iota(match.begin(), match.end(), 0);
      double best = n;
      do {
        double total = 0;
        for (int i = 0; i < n; ++i) total += cost[i * n + match[i]];
        best = std::min(best, total);
      } while (std::next_permutation(match.begin(), match.end()));
      EXPECT_NEAR(problem.solve(cost), best / n, 1e-13);
    }
  }
}

// On a line, the cost is the area between the two distribution functions.
TEST(Simplex, MatchesTheClosedFormOnALineWithEitherKernel) {
  Stream stream(2, 0);
  for (const auto& [a, b] : {std::pair(1, 9), std::pair(3, 40),
                             std::pair(21, 6), std::pair(37, 43)}) {
    const auto draw = [&](int n, bool stationary) {
      std::vector<double> values(n);
      for (double& value : values) value = stream.uniform();
      return stationary ? examples::chain({values}).values : values;
    };
    Problem fast{draw(a, true), draw(b, true), TransportSimplex()};
    Problem portable{fast.supply, fast.demand,
                     TransportSimplex(Instructions::kPortable)};
    for (int trial = 0; trial < 10; ++trial) {
      const std::vector<double> x = draw(a, false);
      const std::vector<double> y = draw(b, false);
      std::vector<std::pair<double, double>> steps;
      for (int i = 0; i < a; ++i) steps.emplace_back(x[i], fast.supply[i]);
      for (int j = 0; j < b; ++j) steps.emplace_back(y[j], -fast.demand[j]);
      std::sort(steps.begin(), steps.end());
      double area = 0;
      double gap = 0;
      for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
        gap += steps[k].second;
        area += std::abs(gap) * (steps[k + 1].first - steps[k].first);
      }
      EXPECT_NEAR(fast.solve(examples::gaps(x, y)), area, 1e-13);
      EXPECT_NEAR(portable.solve(examples::gaps(x, y)), area, 1e-13);
      EXPECT_EQ(fast.parent, portable.parent);
    }
  }
}

}  // namespace
}  // namespace ergodic
