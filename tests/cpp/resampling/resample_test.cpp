#include "core/resampling/resample.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace ergodic {
namespace {

// The data are two uniform numbers, which are also the scores of two items.
Resampled uniforms(const Replicates& replicates, int threads) {
  using Pair = std::vector<double>;
  return resample<Pair>(
      [](Stream& stream, Pair& pair, const Worker&) {
        pair = {stream.uniform(), stream.uniform()};
      },
      [](const Pair& pair, Scores& scores) {
        scores = {pair, {pair}};
      },
      {{0, 0}, {{0.9, 0.5}}}, replicates, {threads, {}});
}

TEST(Resample, GivesEachReplicateItsStreamOnAnyThread) {
  const Resampled result = uniforms({7, 100, 50}, 3);
  for (std::size_t i = 0; i < 50; ++i) {
    EXPECT_EQ(result.parts[2 * i], Stream(7, 100 + i).uniform());
  }
  EXPECT_EQ(result.reached, uniforms({7, 100, 50}, 1).reached);
}

// The lower item is reached by itself alone, and the higher by either.
TEST(Resample, CountsForTheStepDownMethod) {
  const Resampled result = uniforms({1, 0, 500}, 2);
  std::vector<std::int64_t> reached(2);
  for (std::size_t i = 0; i < 1000; i += 2) {
    reached[0] += std::max(result.parts[i], result.parts[i + 1]) >= 0.9;
    reached[1] += result.parts[i + 1] >= 0.5;
  }
  EXPECT_EQ(result.reached[0], reached);
}

}  // namespace
}  // namespace ergodic
