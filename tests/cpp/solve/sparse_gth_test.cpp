#include "core/solve/sparse_gth.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/gth.h"
#include "core/solve/ordering.h"

namespace ergodic {
namespace {

TEST(SparseGth, AgreesWithTheDenseOneInAnyOrderAndEitherType) {
  for (const int n : {2, 7, 60}) {
    const SparseRows chain = matrix_to_rows(scattered_chain(n + 1, 0.06, n));
    const ExitSystem system = confine(chain, first_states(n));
    const Gth dense(rows_to_matrix(system.rates),
                    Eigen::Map<const Vector>(system.exits.data(), n));
    const Vector right = dense.solve(Vector::Ones(n));
    const Vector left = dense.solve_left(Vector::Ones(n));
    const auto expect_same = [&](const auto& sparse) {
      ASSERT_TRUE(sparse.in_range());
      const ExtendedVector own_right = sparse.solve(ExtendedVector(n, 1.0));
      const ExtendedVector own_left = sparse.solve_left(ExtendedVector(n, 1.0));
      for (int i = 0; i < n; ++i) {
        EXPECT_NEAR(own_right[i].value() / right[i], 1, 1e-13);
        EXPECT_NEAR(own_left[i].value() / left[i], 1, 1e-13);
      }
    };
    const SparseRows graph = undirected_graph(system.rates);
    for (const std::vector<int>& order :
         {first_states(n), minimum_degree_order(graph).value()}) {
      const FillPattern fill = find_fill(graph, order, 1e9, 1e9).value();
      expect_same(SparseGth<double>(system, fill, {}));
      expect_same(SparseGth<ExtendedRange>(system, fill, {}));
    }
  }
}

}  // namespace
}  // namespace ergodic
