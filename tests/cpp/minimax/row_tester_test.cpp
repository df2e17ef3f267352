#include "core/minimax/row_tester.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

constexpr RowTarget kTarget{0.3, 0.001, 0.05};

std::vector<double> row_of(int size, double (*weight)(double)) {
  std::vector<double> row;
  for (int j = 1; j <= size; ++j) row.push_back(weight(j));
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  for (double& p : row) p /= total;
  return row;
}

void expect_sizes(const std::vector<double>& row, double instance,
                  double collision, double l1) {
  const auto required = [&row](RowMethod method) {
    return RowTester(row, false, method, kTarget).required();
  };
  EXPECT_EQ(required(RowMethod::kInstance), 13 * instance);
  EXPECT_EQ(required(RowMethod::kCollision), 13 * collision);
  EXPECT_EQ(required(RowMethod::kL1), l1);
}

TEST(RowTester, NeedsItsTabulatedSuccessors) {
  expect_sizes(row_of(20, [](double j) { return std::pow(2, -j); }), 1285, 1418,
               760);
  expect_sizes(row_of(1000, [](double j) { return 1 / (j * j); }), 2499, 5795,
               1512);
  expect_sizes(row_of(1000, [](double) { return 1.0; }), 6093, 6089, 15853);
}

TEST(RowTester, RejectsByAMajorityOfBlocks) {
  for (const RowMethod method : {RowMethod::kCollision, RowMethod::kInstance}) {
    const RowTester tester({0.5, 0.5}, false, method, kTarget);
    const int block = static_cast<int>(tester.block_size());
    for (const int wrong : {6, 7}) {
      std::vector<int> successors(13 * static_cast<std::size_t>(block));
      for (int i = wrong * block; i < 13 * block; ++i) successors[i] = i % 2;
      const RowVerdict verdict = tester.test(successors);
      EXPECT_EQ(verdict.statistic, wrong);
      EXPECT_EQ(verdict.rejected, wrong == 7);
      successors.pop_back();
      EXPECT_FALSE(tester.test(successors).tested);
    }
  }
}

}  // namespace
}  // namespace ergodic
