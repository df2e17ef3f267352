#include "core/minimax/minimax.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ergodic {
namespace {

// A fair coin reaches either side, or returns to it, in two steps on average.
MinimaxProblem coin(double eps) {
  return {{{0, 2, 4}, {0, 1, 0, 1}, {0.5, 0.5, 0.5, 0.5}},
          {0.5, 0.5},
          {2, 2},
          eps,
          0.05};
}

// `length` states that repeat `pattern`, against the coin at eps = 0.1.
MinimaxOutcome run(const std::vector<int>& pattern, int length) {
  std::vector<int> codes(length);
  for (int t = 0; t < length; ++t) codes[t] = pattern[t % pattern.size()];
  const MinimaxProblem problem = coin(0.1);
  return run_minimax(problem, plan_minimax(problem, {RowMethod::kL1}),
                     {codes.data(), length, {0, 1}});
}

TEST(Minimax, TheVisitCheckNeedsTheFirstLengthThatMeetsItsBound) {
  // 2.84 exp(-0.04285 n) + 2.3 exp(-n / 48) is 0.02529 at 217, and 0.02476 at
  // 218.
  EXPECT_EQ(visit_check_moves({2, 2}, 0.025), 218);
  EXPECT_TRUE(std::isinf(visit_check_moves({2, HUGE_VAL}, 0.025)));
}

TEST(Minimax, TheLengthServesBothStages) {
  // A row needs ((1 + sqrt(2 log 80) + sqrt(2 log 20)) / (2 eps))^2 successors:
  // 1026.6 at eps = 0.1, and 41.07 at 0.5. Each takes four moves.
  const MinimaxPlan fine = plan_minimax(
      coin(0.1), {RowMethod::kCollision, RowMethod::kL1, RowMethod::kInstance});
  EXPECT_EQ(fine.method, RowMethod::kL1);
  EXPECT_EQ(fine.successors, (std::vector<double>{1027, 1027}));
  EXPECT_EQ(fine.gate_length, 219);
  EXPECT_EQ(fine.length, 4109);

  MinimaxProblem coarse = coin(0.5);
  EXPECT_EQ(plan_minimax(coarse, {RowMethod::kL1}).lengths[0], 169);
  EXPECT_EQ(plan_minimax(coarse, {RowMethod::kL1}).length, 219);
  coarse.hitting_times[1] = 3;
  EXPECT_EQ(plan_minimax(coarse, {RowMethod::kL1}).limiting_state, 1);
}

TEST(Minimax, TheVisitCheckLiesAtAHalfAndThreeHalves) {
  const MinimaxOutcome at_the_limit = run({0, 1, 1, 1}, 401);
  EXPECT_EQ(at_the_limit.states[0].visits, 100);
  EXPECT_EQ(at_the_limit.states[0].expected, 200);
  for (const int state : {0, 1}) {
    EXPECT_TRUE(at_the_limit.states[state].passed_visit_check);
    EXPECT_FALSE(run({1, 1, 1, 0}, 400).states[state].passed_visit_check);
  }
}

TEST(Minimax, DecidesOnlyWhereAnErrorBoundHolds) {
  EXPECT_EQ(run({0, 0, 1, 1}, 4109).decision, Decision::kAccept);
  EXPECT_EQ(run({0, 0, 1, 1}, 4108).decision, Decision::kInconclusive);
  // Alternation has the right visits, and rows at l1 distance 1.
  const MinimaxOutcome alternating = run({0, 1}, 219);
  EXPECT_TRUE(alternating.states[0].passed_visit_check);
  EXPECT_EQ(alternating.states[0].row.statistic, 1);
  EXPECT_EQ(alternating.decision, Decision::kReject);
  EXPECT_TRUE(run({0, 1}, 218).rejected);
  EXPECT_EQ(run({0, 1}, 218).decision, Decision::kInconclusive);
}

}  // namespace
}  // namespace ergodic
