#include "core/transport/somcot/soft_plan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/transport/somcot/rounding.h"
#include "transport/examples.h"

namespace ergodic {
namespace {

// Points on a line at the prices |i - j|, where the least cost is the area
// between the two distribution functions.
PairBlock line_block(int size, Stream& stream) {
  const SparseRows chain = examples::random_chain(size, 1, stream);
  PairBlock block;
  block.rows.assign(&chain.values[0], &chain.values[size]);
  block.columns.assign(chain.values.end() - size, chain.values.end());
  std::vector<double> places(size);
  std::iota(places.begin(), places.end(), 0.0);
  block.prices = examples::gaps(places, places);
  return block;
}

double least_cost(const PairBlock& block) {
  double area = 0;
  double gap = 0;
  for (std::size_t i = 0; i < block.n_rows(); ++i) {
    gap += block.rows[i] - block.columns[i];
    area += std::abs(gap);
  }
  return area;
}

// The cost of `entries`, which must couple `block`.
double coupling_cost(PairBlock block, const std::vector<PlanEntry>& entries) {
  EXPECT_LT(entries.size(), block.n_rows() + block.n_columns());
  double cost = 0;
  for (const PlanEntry& entry : entries) {
    EXPECT_GT(entry.mass, 0);
    block.rows[entry.row] -= entry.mass;
    block.columns[entry.column] -= entry.mass;
    cost +=
        entry.mass * block.prices[entry.column * block.n_rows() + entry.row];
  }
  for (const double left : block.rows) EXPECT_NEAR(left, 0, 1e-14);
  for (const double left : block.columns) EXPECT_NEAR(left, 0, 1e-14);
  return cost;
}

TEST(SoftPlan, BracketsTheLeastCostWithinItsEntropy) {
  Stream stream(1, 0);
  SoftPlan soft;
  PlanRounder rounder;
  for (int size = 2; size < 12; ++size) {
    const PairBlock block = line_block(size, stream);
    const double least = least_cost(block);
    std::vector<double> duals(size, 0.0);
    for (const double temperature : {1.0, 0.1, 1e-2, 1e-3, 1e-4, 1e-5}) {
      soft.fit(block, temperature, 1e-9, duals.data());
      const double slack = temperature * std::log(size) + 1e-7;
      const double lower = dual_bound(block, duals.data());
      const double upper =
          coupling_cost(block, rounder.round(block, soft.masses(), 1e-12));
      EXPECT_LE(lower, least + 1e-12);
      EXPECT_GE(lower, least - slack);
      EXPECT_GE(upper, least - 1e-12);
      EXPECT_LE(upper, least + slack);
    }
  }
}

TEST(PlanRounder, CouplesExactlyWhateverTheRowSums) {
  Stream stream(2, 0);
  PlanRounder rounder;
  for (int size = 2; size < 12; ++size) {
    const PairBlock block = line_block(size, stream);
    std::vector<double> product;
    std::vector<double> first_row(block.prices.size(), 0.0);
    for (const double column : block.columns) {
      first_row[product.size()] = column;
      for (const double row : block.rows) product.push_back(row * column);
    }
    EXPECT_LE(coupling_cost(block, rounder.round(block, product, 0)),
              std::inner_product(product.begin(), product.end(),
                                 block.prices.begin(), 0.0));
    EXPECT_GE(coupling_cost(block, rounder.round(block, first_row, 0.05)),
              least_cost(block) - 1e-12);
  }
}

}  // namespace
}  // namespace ergodic
