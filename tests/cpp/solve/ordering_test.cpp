#include "core/solve/ordering.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/exit_system.h"
#include "core/solve/fill_pattern.h"

namespace ergodic {
namespace {

// Eigen's permutation could be read either way round. One fills in less.
TEST(Ordering, RemovesATreeWithLittleFill) {
  constexpr int kStates = 255;
  Matrix tree = Matrix::Zero(kStates, kStates);
  for (int i = 1; i < kStates; ++i) tree(i, (i - 1) / 2) = 1;
  const SparseRows graph = undirected_graph(matrix_to_rows(tree));
  const auto entries = [&](const std::vector<int>& order) {
    return static_cast<int>(find_fill(graph, order, 1e9, 1e9)->offsets.back());
  };
  const std::vector<int> order = minimum_degree_order(graph).value();
  EXPECT_LT(entries(order), 1.5 * kStates);
  EXPECT_GT(entries(indices_within(order, kStates)), 1.5 * kStates);
}

}  // namespace
}  // namespace ergodic
