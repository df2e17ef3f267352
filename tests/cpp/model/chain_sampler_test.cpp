#include "core/model/chain_sampler.h"

#include <gtest/gtest.h>

#include "fit.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

CountDistribution draw_all(const SparseRows& chain, const Design& design,
                           int draws) {
  const ChainSampler sampler(chain, design);
  ChainSampler::Scratch scratch;
  CellCounts counts;
  CountDistribution seen;
  for (int i = 0; i < draws; ++i) {
    Stream stream(5, i);
    sampler.draw(stream, counts, scratch, Worker{});
    ++seen[counts];
  }
  return seen;
}

double design_misfit(const SparseRows& chain,
                     const std::vector<PathGroup>& groups) {
  return misfit(count_distribution(chain, groups),
                draw_all(chain, {groups}, 30000));
}

const SparseRows kTwo = rows_of({{0.7, 0.3}, {0.4, 0.6}});
const SparseRows kAbsorbing =
    rows_of({{0.6, 0.4, 0}, {0.5, 0, 0.5}, {0, 0, 1}});

TEST(ChainSampler, WalksOnePathExactly) {
  EXPECT_LT(design_misfit(kTwo, {{1, 1, {12}}}), 3.5);
  EXPECT_LT(design_misfit(kAbsorbing, {{0, 1, {80}}}), 3.5);
}

TEST(ChainSampler, CountsNoMoveInAGap) {
  EXPECT_LT(design_misfit(kTwo, {{0, 1, {3, 2, 0, 3, 4}}}), 3.5);
  EXPECT_LT(design_misfit(kAbsorbing, {{0, 6, {1, 2, 2}}}), 3.5);
}

TEST(ChainSampler, MovesUnequalPathsAsOnePanel) {
  EXPECT_LT(design_misfit(kTwo, {{0, 14, {1}}, {1, 5, {2}}, {0, 3, {3}}}), 3.5);
  EXPECT_LT(design_misfit(kAbsorbing, {{0, 4, {4}}, {1, 8, {1}}}), 3.5);
}

TEST(ChainSampler, MixesPanelsWithLonePaths) {
  EXPECT_LT(design_misfit(kTwo, {{0, 8, {1}}, {1, 1, {15}}}), 3.5);
}

// State 0 leads to a coin, whose count of heads is then binomial.
TEST(ChainSampler, DrawsInBulkInsideAClosedClass) {
  const SparseRows chain = rows_of({{0, 1, 0}, {0, 0.5, 0.5}, {0, 0.5, 0.5}});
  constexpr int kTosses = 100000;
  const Design design{{{0, 1, {kTosses + 1}}}};
  std::map<std::int64_t, double> chances;
  for (int k = kTosses / 2 - 1500; k <= kTosses / 2 + 1500; ++k) {
    chances[k / 50] +=
        std::exp(std::lgamma(kTosses + 1) - std::lgamma(k + 1) -
                 std::lgamma(kTosses - k + 1) - kTosses * std::log(2));
  }
  std::map<std::int64_t, double> seen;
  for (const auto& [counts, n] : draw_all(chain, design, 5000)) {
    seen[(counts[1] + counts[3]) / 50] += n;
  }
  EXPECT_LT(misfit(chances, seen), 3.5);
}

// Two latent normals are both negative with chance 1/4 + asin(rho) / (2 pi).
TEST(ChainSampler, SharesAShockOnlyWithinAPeriod) {
  const SparseRows coin = rows_of({{0.5, 0.5}, {0.5, 0.5}});
  for (const int period : {0, 1}) {
    const double same = period == 0 ? 0.25 + 1.0 / 12 : 0.25;
    const CountDistribution chances{{{1, 0, 1, 0}, same},
                                    {{0, 1, 0, 1}, same},
                                    {{1, 0, 0, 1}, 0.5 - same},
                                    {{0, 1, 1, 0}, 0.5 - same}};
    const Design design{{{0, 1, {1}, 0}, {1, 1, {1}, period}}, 0.5};
    EXPECT_LT(misfit(chances, draw_all(coin, design, 20000)), 3.5);
  }
}

}  // namespace
}  // namespace ergodic
