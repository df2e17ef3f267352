#include "core/solve/dense_shortcut.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "chain/known_chains.h"

namespace ergodic {
namespace {

constexpr int kStates = 110;

TEST(DenseShortcut, SolvesTheDefiningEquationsOrDeclines) {
  Eigen::MatrixXd matrix = scattered_chain(kStates, 1, 5);
  const DenseChain chain(matrix.data(), kStates, kStates);
  std::vector<bool> target(kStates, false);
  target[0] = target[1] = true;
  const Vector stationary = shortcut_stationary(chain, {}).value();
  EXPECT_TRUE(matrix.transpose().lazyProduct(stationary).isApprox(stationary));
  const Vector times = shortcut_times(chain, target, {}).value();
  EXPECT_TRUE((times - matrix.lazyProduct(times)).tail(kStates - 2).isOnes());
  EXPECT_TRUE(
      shortcut_entry(chain, target, {}).value().rowwise().sum().isOnes());

  matrix.row(7) = Vector::Unit(kStates, 7);
  EXPECT_FALSE(shortcut_stationary(chain, {}));
  EXPECT_FALSE(shortcut_times(chain, target, {}));
  EXPECT_FALSE(shortcut_entry(chain, target, {}));
}

TEST(DenseShortcut, CanBeInterrupted) {
  const Eigen::MatrixXd matrix = scattered_chain(kStates, 1, 5);
  SolverSettings settings;
  settings.execution.poll = [](double) { throw std::runtime_error("stop"); };
  EXPECT_THROW(shortcut_stationary({matrix.data(), kStates, kStates}, settings),
               std::runtime_error);
}

}  // namespace
}  // namespace ergodic
