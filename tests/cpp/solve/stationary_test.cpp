#include "core/solve/stationary.h"

#include <gtest/gtest.h>

#include "chain/known_chains.h"
#include "core/solve/exit_system.h"
#include "core/solve/stationary_sweeps.h"

namespace ergodic {
namespace {

TEST(Stationary, KeepsMassesFarBelowTheRangeOfADouble) {
  const SparseRows chain = matrix_to_rows(birth_death(50, 1e-30, 0.5));
  const ExtendedVector mass = irreducible_stationary(chain, {}).mass;
  for (int i = 0; i < 50; ++i) {
    EXPECT_NEAR(mass[i].log(), i * std::log(2e-30), 1e-11);
  }
}

TEST(Stationary, IsTheSameByEliminationAndBySweeps) {
  const SparseRows chain = matrix_to_rows(scattered_chain(40, 0.1, 1));
  const Stationary swept =
      sweep_stationary(confine(chain, first_states(40)).rates, {1000}, {});
  ASSERT_TRUE(swept.report.converged);
  std::vector<double> stationary;
  for (const ExtendedRange mass : irreducible_stationary(chain, {}).mass) {
    EXPECT_NEAR((swept.mass[stationary.size()] / mass).value(), 1, 1e-10);
    stationary.push_back(mass.value());
  }
  EXPECT_LT(stationary_residual(chain, stationary), 1e-15);
}

TEST(Stationary, SplitsBetweenClosedClassesFromAStart) {
  Matrix matrix(4, 4);
  matrix << 0.2, 0.3, 0, 0.5, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1;
  const SparseRows chain = matrix_to_rows(matrix);
  const ExtendedVector mass =
      long_run_distribution(chain, find_classes(chain), {1, 0, 0, 0}, {}).mass;
  EXPECT_TRUE(mass[0].is_zero());
  EXPECT_DOUBLE_EQ(mass[1].value(), 0.1875);
  EXPECT_DOUBLE_EQ(mass[3].value(), 0.625);
}

}  // namespace
}  // namespace ergodic
