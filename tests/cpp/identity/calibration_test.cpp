#include "core/identity/calibration.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/identity/statistics.h"
#include "model/count_distribution.h"

namespace ergodic {
namespace {

TEST(Calibration, DependsOnNeitherThreadsNorRanges) {
  const Model chain(rows_of({{0.7, 0.3}, {0.4, 0.6}}));
  for (const std::int64_t steps : {50, 100000}) {
    const Design design{{{0, 1, {steps}}, {1, 30, {3}}}};
    const auto run = [&](std::uint64_t first, std::size_t count, int threads) {
      return calibrate(chain, chain, design,
                       {std::vector<double>(kParts), {{0.5, 0.2}}},
                       {9, first, count}, {threads, {}});
    };
    const Resampled whole = run(0, 301, 1);
    const Resampled threaded = run(0, 301, 3);
    EXPECT_EQ(whole.parts, threaded.parts);
    EXPECT_EQ(whole.reached, threaded.reached);
    EXPECT_EQ(run(203, 98, 2).parts,
              std::vector<double>(whole.parts.begin() + 203 * kParts,
                                  whole.parts.end()));
  }
}

TEST(Calibration, MarksDataThatTheReferenceForbids) {
  const Model truth(rows_of({{0, 1}, {0.5, 0.5}}));
  const Model reference(rows_of({{1, 0}, {0.5, 0.5}}));
  const Resampled result =
      calibrate(truth, reference, {{{0, 1, {5}}}},
                {std::vector<double>(kParts), {}}, {1, 0, 3}, {});
  ASSERT_EQ(result.parts.size(), 3U * kParts);
  for (const double part : result.parts) EXPECT_TRUE(std::isinf(part));
}

}  // namespace
}  // namespace ergodic
