#include "core/transport/somcot/lockstep.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

namespace ergodic::somcot {
namespace {

TEST(Lockstep, RunsEachPartOnceInEachPhaseUntilToldToStop) {
  for (const int threads : {1, 2, 3, 16}) {
    std::vector<int> runs(7);
    int finished = 0;
    in_lockstep(
        1000, 7, {threads, {}}, [&](int part, const Worker&) { ++runs[part]; },
        [&](std::int64_t phase) {
          EXPECT_EQ(phase, finished++);
          EXPECT_EQ(runs, std::vector<int>(7, finished));
          return finished < 200;
        });
    EXPECT_EQ(runs, std::vector<int>(7, 200));
  }
}

TEST(Lockstep, AFailedPartReleasesTheThreadsThatWait) {
  const auto fail = [](int part, const Worker&) {
    if (part == 3) throw std::runtime_error("failed");
  };
  EXPECT_THROW(
      in_lockstep(10, 4, {4, {}}, fail, [](std::int64_t) { return true; }),
      std::runtime_error);
}

}  // namespace
}  // namespace ergodic::somcot
