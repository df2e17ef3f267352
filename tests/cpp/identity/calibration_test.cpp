#include "core/identity/calibration.h"

#include <gtest/gtest.h>

#include <cmath>

#include "model/count_law.h"

namespace ergodic {
namespace {

TEST(Calibration, DependsOnNeitherThreadsNorRanges) {
  const SparseRows chain = rows_of({{0.7, 0.3}, {0.4, 0.6}});
  for (const std::int64_t steps : {50, 100000}) {
    const Design design{{{0, 1, {steps}}, {1, 30, {3}}}};
    const auto run = [&](std::uint64_t first, std::size_t count, int threads) {
      return calibrate(chain, chain, design, {0.5, 0.2}, {9, first, count},
                       {threads, {}});
    };
    const Calibration whole = run(0, 301, 1);
    const Calibration threaded = run(0, 301, 3);
    EXPECT_EQ(whole.parts, threaded.parts);
    EXPECT_EQ(whole.reached, threaded.reached);
    EXPECT_EQ(run(203, 98, 2).parts,
              std::vector<Parts>(whole.parts.begin() + 203, whole.parts.end()));
  }
}

TEST(Calibration, MarksDataThatTheReferenceForbids) {
  const SparseRows truth = rows_of({{0, 1}, {0.5, 0.5}});
  const SparseRows reference = rows_of({{1, 0}, {0.5, 0.5}});
  const Calibration result =
      calibrate(truth, reference, {{{0, 1, {5}}}}, {}, {1, 0, 3}, {});
  for (const Parts& parts : result.parts) EXPECT_TRUE(std::isinf(parts[kG]));
}

}  // namespace
}  // namespace ergodic
