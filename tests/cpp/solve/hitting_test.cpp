#include "core/solve/hitting.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/hitting_pairs.h"
#include "core/solve/hitting_sweeps.h"

namespace ergodic {
namespace {

TEST(Hitting, IsTheSameByEliminationBySweepsAndForAllPairs) {
  constexpr int kLast = 20;
  const Matrix matrix = scattered_chain(kLast + 1, 0.2, 2);
  const SparseRows chain = matrix_to_rows(matrix);
  std::vector<bool> target(kLast + 1, false);
  target[kLast] = true;
  const std::vector<double> times = hitting_times(chain, target, {}).times;
  const ExitRewards swept = sweep_rewards(confine(chain, first_states(kLast)),
                                          Matrix::Ones(kLast, 1), {1000}, {});
  const Matrix pairs = pair_times(matrix);
  ASSERT_TRUE(swept.report.converged);
  for (int i = 0; i < kLast; ++i) {
    EXPECT_NEAR(times[i], 1 + matrix.row(i).dot(pairs.col(kLast)), 1e-12);
    EXPECT_NEAR(swept.values(i, 0) / times[i], 1, 1e-10);
  }
}

TEST(Hitting, GivesTheGamblersSmallestChance) {
  Matrix matrix = birth_death(41, 0.05, 0.5);
  for (const int end : {0, 40}) matrix.row(end) = Vector::Unit(41, end);
  const SparseRows chain = matrix_to_rows(matrix);
  const Matrix chances =
      absorption_probabilities(chain, find_classes(chain), {}).values;
  EXPECT_NEAR(chances(0, 1) / 9e-40, 1, 1e-13);
}

}  // namespace
}  // namespace ergodic
