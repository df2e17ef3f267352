#include "core/solve/total_reward.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"

namespace ergodic {
namespace {

TEST(TotalReward, SolvesItsEquation) {
  const Matrix matrix = scattered_chain(3, 0.5, 1);
  const TotalReward total =
      total_reward(matrix_to_rows(matrix), {{1, 0, 2}, {0, 3, 1}}, 0.1,
                   {false, false, false}, {});
  const Vector values = Vector::Map(total.values.data(), 3);
  EXPECT_TRUE(
      (1.1 * values - matrix * values).isApprox(Eigen::Vector3d(1, -3, 1)));
}

TEST(TotalReward, FollowsTheDriftOfAClosedClass) {
  const SparseRows chain = matrix_to_rows(birth_death(2, 0.25, 0.25));
  const auto value = [&](double gain) {
    return total_reward(chain, {{gain, 0}, {0, 1}}, 0, {false, false}, {})
        .values[0];
  };
  EXPECT_EQ(value(2), HUGE_VAL);
  EXPECT_EQ(value(0.5), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(value(1)));
}

}  // namespace
}  // namespace ergodic
