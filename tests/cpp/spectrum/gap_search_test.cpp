#include "core/spectrum/gap_search.h"

#include <gtest/gtest.h>

#include "core/chain/dense_rows.h"
#include "core/spectrum/gap.h"
#include "core/spectrum/gap_method.h"
#include "core/spectrum/lumping.h"
#include "core/spectrum/normal.h"

namespace ergodic {
namespace {

// Moves on by 1 or by 10 round a ring, or returns to 0 with chance `restart`.
SparseRows ring(int n, double restart) {
  Matrix chain = Matrix::Zero(n, n);
  for (int i = 0; i < n; ++i) {
    chain(i, (i + 1) % n) += 0.9 * (1 - restart);
    chain(i, (i + 10) % n) += 0.1 * (1 - restart);
    chain(i, 0) += restart;
  }
  return matrix_to_rows(chain);
}

// For n = 101, the slowest eigenvalues are those at which 9 k is 1 modulo n.
double ring_gap(double restart) {
  const Complex slowest = 0.9 + std::polar(0.1, 2 * std::acos(-1.0) / 101);
  return 1 - (1 - restart) * std::abs(slowest);
}

// Advances with chance 0.75 and else resets. The last state goes on to `last`.
Matrix streak(int n, int last) {
  Matrix chain = Matrix::Zero(n, n);
  for (int i = 0; i < n; ++i) {
    chain(i, 0) += 0.25;
    chain(i, i + 1 < n ? i + 1 : last) += 0.75;
  }
  return chain;
}

TEST(GapSearch, EachMethodSettlesOnAnEigenvalueFarFromOne) {
  const SparseRows chain = ring(101, 0.01);
  const SolverSettings settings;
  const ScaledChain scaled(chain, stationary_for_gaps(chain, settings).mass);
  for (const auto make : {powers_method, circle_method, decay_method}) {
    const auto method = make(scaled, settings);
    GapFinding found;
    for (int turn = 0; turn < 200 && !found.settled; ++turn) {
      ASSERT_LT(method->next_work(), 1e9);
      found = method->advance();
    }
    EXPECT_TRUE(found.settled);
    EXPECT_NEAR(found.gap / ring_gap(0.01), 1, 1e-7);
  }
}

TEST(GapSearch, AnUnfinishedSearchKeepsTrueBounds) {
  const SparseRows chain = ring(101, 0.01);
  SolverSettings settings;
  settings.max_iteration_work = 1e6;
  const SearchedGap gap =
      search_gap(chain, stationary_for_gaps(chain, settings), settings);
  EXPECT_EQ(gap.route, GapRoute::kNone);
  EXPECT_GT(gap.lower, 0);
  EXPECT_LE(gap.lower, ring_gap(0.01));
  EXPECT_GE(gap.upper, ring_gap(0.01));
}

TEST(Normal, ACirculantIsAndItsSingularGapIsItsGap) {
  const SparseRows chain = ring(101, 0);
  const ExtendedVector uniform = stationary_for_gaps(chain, {}).mass;
  EXPECT_TRUE(is_normal(chain, uniform, 1e9));
  EXPECT_NEAR(singular_gap(chain, uniform, {}).value / ring_gap(0), 1, 1e-10);
}

TEST(Normal, BeingNearOneIsNotEnough) {
  const Matrix still = Matrix::Identity(8, 8);
  for (const SparseRows& chain :
       {ring(101, 1e-15), matrix_to_rows(still + 1e-20 * streak(8, 7))}) {
    EXPECT_FALSE(is_normal(chain, stationary_for_gaps(chain, {}).mass, 1e9));
  }
}

TEST(Lumping, LeavesOnlyTheCycleAtTheEndOfAStreak) {
  // The last three states form a cycle, with eigenvalues of modulus 0.75.
  const LumpedChain cycle = lump_equal_rows(matrix_to_rows(streak(40, 37)), {});
  EXPECT_EQ(cycle.chain.n_states(), 3);
  EXPECT_EQ(cycle.removed_gap, 1);
  const Matrix lazy = 0.6 * streak(40, 39) + 0.4 * Matrix::Identity(40, 40);
  const LumpedChain single = lump_equal_rows(matrix_to_rows(lazy), {});
  EXPECT_EQ(single.chain.n_states(), 1);
  EXPECT_NEAR(single.removed_gap, 0.6, 1e-14);
  EXPECT_EQ(lump_equal_rows(ring(101, 0.01), {}).chain.n_states(), 101);
}

}  // namespace
}  // namespace ergodic
