#include "core/rearrange/copies.h"

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

using Paths = std::vector<std::vector<int>>;

bool copied(const Paths& paths, int order = 1) {
  return has_copies(paths_of(paths, 3), order, 0.005);
}

TEST(Copies, OneCopyOfAVariedPathIsFound) {
  Paths paths = random_paths(30, 40, 3);
  EXPECT_FALSE(copied(paths));
  paths.push_back(paths[7]);
  EXPECT_TRUE(copied(paths));
}

TEST(Copies, ShortPathsRepeatByChanceButNotAllEvenly) {
  Paths paths = random_paths(500, 4, 3);
  EXPECT_FALSE(copied(paths));
  const Paths once = paths;
  paths.insert(paths.end(), once.begin(), once.end());
  EXPECT_TRUE(copied(paths));
}

TEST(Copies, PathsThatSomeChainMakesCertainAreNoCopies) {
  EXPECT_FALSE(copied(Paths(9, std::vector<int>(200, 1))));
  std::vector<int> cycle;
  while (cycle.size() < 200) cycle.push_back(cycle.size() % 4 < 2 ? 0 : 1);
  EXPECT_TRUE(copied({cycle, cycle}, 1));
  EXPECT_FALSE(copied({cycle, cycle}, 2));
}

}  // namespace
}  // namespace ergodic
