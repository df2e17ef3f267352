#include "core/rearrange/endings.h"

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

using Paths = std::vector<std::vector<int>>;

std::optional<int> breaking(const Paths& paths, double risk = 0.005,
                            const std::vector<bool>& ignored = {false, false,
                                                                false}) {
  return breaking_state(paths_of(paths, 3), std::vector<int>(paths.size()),
                        ignored, risk);
}

TEST(Endings, AStateLeftAcrossAGapIsNoExit) {
  EXPECT_EQ(find_exits(paths_of({{0, 1, 1, -1, 0, 2, 2, -1, 2}, {3}}, 4)),
            (std::vector<bool>{false, false, true, true}));
}

TEST(Endings, FollowUpIsEvenToOneLengthOrOnePeriodInEachGroup) {
  const CodedPaths paths = paths_of({{0, 1, 1, 0}, {0, 1}, {1}}, 2);
  EXPECT_FALSE(is_followed_evenly(paths, {0, 0, 0}, {1, 1, 1}));
  EXPECT_TRUE(is_followed_evenly(paths, {0, 0, 0}, {1, 3, 1}));
  EXPECT_TRUE(is_followed_evenly(paths, {0, 1, 0}, {1, 1, 1}));
  EXPECT_FALSE(
      is_followed_evenly(paths_of({{0, 1, 1}, {0, 1, -1}}, 2), {0, 0}, {1, 1}));
}

TEST(Endings, TheStateThatEndsPathsIsNamedUnlessIgnored) {
  Paths paths = random_paths(40, 8, 3);
  EXPECT_FALSE(breaking(paths));
  for (std::vector<int>& path : paths) {
    path.erase(std::find(path.begin() + 1, path.end() - 1, 2) + 1, path.end());
  }
  EXPECT_EQ(breaking(paths), 2);
  EXPECT_FALSE(breaking(paths, 0.005, {false, false, true}));
}

// Sticky paths whose lengths depend on their starts, and on nothing later.
TEST(Endings, LengthsFixedBeforehandSeldomNameAState) {
  Stream stream(5, 0);
  int named = 0;
  for (int run = 0; run < 500; ++run) {
    Paths paths(100);
    for (std::vector<int>& path : paths) {
      path.push_back(static_cast<int>(stream.below(3)));
      for (std::uint64_t n = 1 + stream.below(3 + 5 * path[0]); n > 0; --n) {
        path.push_back((path.back() + (stream.uniform() < 0.2 ? 1 : 0)) % 3);
      }
    }
    named += breaking(paths, 0.05) ? 1 : 0;
  }
  EXPECT_LE(named, 25);
}

}  // namespace
}  // namespace ergodic
