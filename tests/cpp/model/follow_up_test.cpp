#include "core/model/follow_up.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>

namespace ergodic {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// Each of three paths ends at its exit, when it is the only one to have exited.
TEST(FollowUp, HasTheLogRankStatisticOfAHandCount) {
  const double z = exit_log_rank({{0, 1, 1, 1}, {0, 2, 2, 1}, {0, 3, 3, 1}});
  EXPECT_NEAR(z, (2.0 / 3 + 1.0 / 2) / std::sqrt(2.0 / 9 + 1.0 / 4), 1e-12);
  EXPECT_EQ(exit_log_rank({{0, 1, 5, 4}, {0, kNever, 5, 9}}), 0);
}

// Of 400 alive at time 2, a quarter end. Of 200 alive at time 5, half do.
TEST(FollowUp, LendsByTheKaplanMeierEstimate) {
  std::map<std::pair<int, int>, std::int64_t> lent;
  for (const Loan& loan : borrow_follow_up({{0, kNever, 2, 100},
                                            {0, kNever, 5, 100},
                                            {0, 1, 1, 800},
                                            {0, 3, 9, 100},
                                            {0, 7, 7, 100}})) {
    lent[{loan.group, loan.donor}] += loan.n_paths;
  }
  const std::map<std::pair<int, int>, std::int64_t> expected{
      {{2, 0}, 200}, {{2, 1}, 300}, {{2, -1}, 300},
      {{3, 1}, 50},  {{3, -1}, 50}, {{4, -1}, 100}};
  EXPECT_EQ(lent, expected);
}

}  // namespace
}  // namespace ergodic
