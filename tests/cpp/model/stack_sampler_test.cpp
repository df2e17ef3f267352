#include "core/model/stack_sampler.h"

#include <gtest/gtest.h>

#include "fit.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

// Checks the distribution of the counts, and returns the share that were
// replayed.
double check_law(const SparseRows& chain, int steps, double caution) {
  constexpr int kDraws = 40000;
  const StackSampler sampler(chain, caution);
  Stream stream(1, steps);
  Stacks stacks;
  CountDistribution seen;
  double replayed = 0;
  double batched = 0;
  for (int i = 0; i < kDraws; ++i) {
    sampler.run(0, steps, stream, stacks, Worker{});
    ++seen[stacks.counts];
    replayed += stacks.replayed;
    batched += stacks.n_batches > 0;
  }
  EXPECT_EQ(batched, kDraws);
  EXPECT_LT(misfit(count_distribution(chain, {{0, 1, {steps}}}), seen), 3.5);
  return replayed / kDraws;
}

TEST(StackSampler, HasTheExactLawHoweverOftenItReplays) {
  const SparseRows chains[] = {
      rows_of({{0.7, 0.3}, {0.4, 0.6}}),
      rows_of({{0.5, 0.5, 0}, {0, 0.4, 0.6}, {0.7, 0.3, 0}}),
      rows_of({{0, 0.6, 0.4}, {1, 0, 0}, {1, 0, 0}})};
  for (const SparseRows& chain : chains) {
    const double often = check_law(chain, 40, 0.02);
    const double seldom = check_law(chain, 40, 0.5);
    EXPECT_GT(often, 0.2);
    EXPECT_LT(seldom, often);
    EXPECT_LT(seldom, 0.6);
  }
}

TEST(StackSampler, BalancesAHugePathWithoutReplay) {
  const SparseRows chain = rows_of({{0.7, 0.3}, {0.4, 0.6}});
  const StackSampler sampler(chain);
  constexpr std::int64_t kSteps = 1000000000000000;
  Stream stream(1, 1);
  Stacks stacks;
  for (int i = 0; i < 100; ++i) {
    const int end = sampler.run(0, kSteps, stream, stacks, Worker{});
    const CellCounts& n = stacks.counts;
    EXPECT_EQ(n[0] + n[1] + n[2] + n[3], kSteps);
    EXPECT_EQ(n[1] - n[2], end);
    EXPECT_FALSE(stacks.replayed);
  }
}

}  // namespace
}  // namespace ergodic
