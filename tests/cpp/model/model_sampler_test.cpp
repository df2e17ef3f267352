#include "core/model/model_sampler.h"

#include <gtest/gtest.h>

#include "fit.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

// A path of two moves begins in state 0, and half the moves into 0 end it. The
// cells are 00, 01 and 10, and any further ones are of an unused regime.
void expect_stopping(const Model& model) {
  Design design{{{0, 1, {2}}}};
  design.stop = {0.5, 0};
  ModelSampler sampler(model, design);
  CountDistribution seen;
  CellCounts counts;
  for (int i = 0; i < 20000; ++i) {
    Stream stream(3, i);
    sampler(stream, counts, Worker{});
    counts.resize(3);
    ++seen[counts];
  }
  const CountDistribution chances{{{1, 0, 0}, 0.3},
                                  {{2, 0, 0}, 0.3 * 0.6},
                                  {{1, 1, 0}, 0.3 * 0.4},
                                  {{0, 1, 1}, 0.4}};
  EXPECT_LT(misfit(chances, seen), 3.5);
}

TEST(ModelSampler, StopsAPlainChain) {
  expect_stopping(Model(rows_of({{0.6, 0.4}, {1, 0}})));
}

TEST(ModelSampler, StopsAModelWithRegimes) {
  expect_stopping(Model(rows_of({{0.6, 0.4}, {1, 0}, {1, 0}, {1, 0}}), 2, 2));
}

}  // namespace
}  // namespace ergodic
