#include "core/forecast/steps.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"

namespace ergodic {
namespace {

constexpr int kStates = 5;
constexpr int kMoves = 11;

// Two chains in turn, with the last state as the target.
struct Alternating {
  std::vector<Matrix> matrices{scattered_chain(kStates, 0.4, 1),
                               scattered_chain(kStates, 0.4, 2)};
  Timetable timetable{
      {matrix_to_rows(matrices[0]), matrix_to_rows(matrices[1])},
      {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0}};
  std::vector<bool> target{false, false, false, false, true};
  Steps every_step{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, kMoves};

  Matrix product(std::int64_t n_moves, bool stopped) const {
    Matrix power = Matrix::Identity(kStates, kStates);
    for (std::int64_t move = 0; move < n_moves; ++move) {
      Matrix step = matrices[move % 2];
      if (stopped) step.row(kStates - 1) = Vector::Unit(kStates, kStates - 1);
      power *= step;
    }
    return power;
  }
};

TEST(Steps, AForecastIsARowOfTheProduct) {
  const Alternating model;
  Eigen::MatrixXd table(kMoves + 1, kStates);
  forecast(model.timetable, {0, 1, 0, 0, 0}, model.every_step,
           {table.data(), table.rows(), table.cols()}, {});
  for (int step = 0; step <= kMoves; ++step) {
    EXPECT_TRUE(table.row(step).isApprox(model.product(step, false).row(1)));
  }
}

TEST(Steps, PassagesAgreeForwardAndBackward) {
  const Alternating model;
  for (const Steps& steps : {model.every_step, Steps{3, kMoves}}) {
    Eigen::MatrixXd table(steps.size(), 2);
    passage_chances(model.timetable, model.target, {2, 0}, steps,
                    {table.data(), table.rows(), table.cols()}, {});
    for (int row = 0; row < table.rows(); ++row) {
      const Matrix power = model.product(steps[row], true);
      EXPECT_NEAR(table(row, 0), power(2, kStates - 1), 1e-14);
      EXPECT_NEAR(table(row, 1), power(0, kStates - 1), 1e-14);
    }
  }
}

TEST(Steps, ARewardOfOneCountsTheDiscountedMovesBeforeTheTarget) {
  const Alternating model;
  const std::vector<double> values =
      horizon_reward(model.timetable, Matrix::Ones(2, kStates), {0.9, 0.9},
                     model.target, kMoves, {});
  double expected = 0;
  for (int move = 0; move < kMoves; ++move) {
    expected +=
        std::pow(0.9, move) * (1 - model.product(move, true)(0, kStates - 1));
  }
  EXPECT_NEAR(values[0], expected, 1e-13);
  EXPECT_EQ(values[kStates - 1], 0);
}

}  // namespace
}  // namespace ergodic
