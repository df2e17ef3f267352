#include "core/solve/resolvent.h"

#include <gtest/gtest.h>

#include "core/chain/dense_rows.h"
#include "core/chain/routes.h"
#include "core/solve/exit_system.h"
#include "core/solve/ordering.h"

namespace ergodic {
namespace {

TEST(Resolvent, SolvesEitherWayInAnyOrderOfElimination) {
  constexpr int kSize = 12;
  Matrix chain = Matrix::Zero(kSize, kSize);
  for (int i = 0; i < kSize; ++i) {
    chain(i, (i + 1) % kSize) += 0.7;
    chain(i, i * i % kSize) += 0.3;
  }
  const SparseRows rows = matrix_to_rows(chain);
  const SparseRows graph =
      undirected_graph(confine(rows, first_states(kSize)).rates);
  const Complex z = std::polar(1.001, 2.0);
  const Eigen::MatrixXcd shifted =
      z * Eigen::MatrixXcd::Identity(kSize, kSize) - chain.cast<Complex>();
  const ComplexVector b = ComplexVector::LinSpaced(kSize, 1, 5);
  for (const std::vector<int>& order :
       {first_states(kSize), {5, 2, 11, 0, 7, 1, 9, 3, 10, 4, 8, 6}}) {
    const FillPattern pattern = find_fill(graph, order, 1e9, 1e9).value();
    const Resolvent resolvent(rows, incoming_moves(rows), pattern, z, {});
    EXPECT_TRUE((shifted * resolvent.solve(b, false)).isApprox(b));
    EXPECT_TRUE((shifted.transpose() * resolvent.solve(b, true)).isApprox(b));
  }
}

}  // namespace
}  // namespace ergodic
