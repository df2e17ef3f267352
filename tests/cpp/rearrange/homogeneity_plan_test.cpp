#include "core/rearrange/homogeneity_plan.h"

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

using Kinds = std::vector<Rearrangement>;
using Paths = std::vector<std::vector<int>>;

double one_half() { return 0.5; }

GroupedRuns alternating(const Paths& paths) {
  std::vector<int> groups;
  while (groups.size() < paths.size()) groups.push_back(groups.size() % 2);
  return grouped(paths, 3, groups);
}

HomogeneityPlan plan_of(const Paths& paths,
                        const HomogeneitySettings& settings = {}) {
  return plan_for_paths(alternating(paths), settings, one_half);
}

TEST(HomogeneityPlan, EachDesignHasItsRearrangement) {
  const auto kinds = [](int n, int length, HomogeneitySettings settings = {}) {
    return plan_of(random_paths(n, length, 3), settings).rearrangements;
  };
  EXPECT_EQ(kinds(50, 2), Kinds{Rearrangement::kMoves});
  EXPECT_EQ(kinds(50, 5), Kinds{Rearrangement::kWholePaths});
  EXPECT_EQ(kinds(2, 500), Kinds{Rearrangement::kSwapSegments});
  EXPECT_EQ(kinds(2, 500, {false, false}), Kinds{Rearrangement::kWholePaths});
  EXPECT_EQ(kinds(2, 30000), Kinds{Rearrangement::kPermuteSegments});
  EXPECT_EQ(kinds(50, 5, {true, false}), Kinds{Rearrangement::kShuffle});
  EXPECT_EQ(kinds(50, 5, {true, {}}),
            (Kinds{Rearrangement::kMoves, Rearrangement::kPooledFit}));
  EXPECT_EQ(kinds(5000, 5, {true, {}}), Kinds{Rearrangement::kMoves});
}

TEST(HomogeneityPlan, EveryRearrangementKeepsThePooledCounts) {
  const GroupedRuns data = alternating(random_paths(4, 20000, 3));
  for (const Rearrangement kind :
       {Rearrangement::kMoves, Rearrangement::kWholePaths,
        Rearrangement::kSwapSegments, Rearrangement::kPermuteSegments}) {
    GroupCounts drawn = data.counts;
    drawn.counts.assign(drawn.counts.size(), 0);
    Stream stream(2, 1);
    homogeneity_draw(data, kind, {0, 0, 0, 0}, 2, Worker())(
        stream, drawn.counts, Worker());
    EXPECT_NE(drawn.counts, data.counts.counts);
    for (std::size_t move = 0; move < drawn.from.size(); ++move) {
      EXPECT_EQ(drawn.pooled(move), data.counts.pooled(move));
    }
  }
}

TEST(PathBlocks, OnlyBlocksOfOneShapeAreExact) {
  Paths paths = random_paths(60, 5, 3);
  const PathBlocks balanced = block_paths(alternating(paths), one_half);
  EXPECT_TRUE(balanced.exact);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    EXPECT_EQ(balanced.blocks[i], paths[i][0]);
  }
  paths[0].pop_back();
  EXPECT_FALSE(block_paths(alternating(paths), one_half).exact);
  paths[0] = {0, 1, 1, -1, 2, 0, 1};
  EXPECT_FALSE(block_paths(alternating(paths), one_half).exact);
}

TEST(PathBlocks, NeighbouringLengthsShareABlock) {
  Paths paths;
  for (int length = 2; length < 22; ++length) paths.emplace_back(length, 0);
  std::vector<int> expected(20, 1);
  std::fill_n(expected.begin(), 9, 0);
  EXPECT_EQ(block_paths(alternating(paths), one_half).blocks, expected);
}

// Follow-up ends at 2 with chance 1/4, at 4 with 3/8, and later with 3/8.
TEST(PathBlocks, FollowUpHasTheKaplanMeierDistribution) {
  std::map<std::pair<int, int>, int> seen;
  for (int i = 0; i < 8; ++i) {
    const std::vector<int> drawn =
        draw_follow_up({1, 2, 3, 4, 5}, {true, false, true, false, true},
                       [i] { return (i + 0.5) / 8; });
    ++seen[{0, drawn[0]}];
    ++seen[{2, drawn[2]}];
    EXPECT_EQ(drawn[1], 2);
    EXPECT_EQ(drawn[4], kFollowedForEver);
  }
  const std::map<std::pair<int, int>, int> expected{{{0, 2}, 2},
                                                    {{0, 4}, 3},
                                                    {{0, kFollowedForEver}, 3},
                                                    {{2, 4}, 4},
                                                    {{2, kFollowedForEver}, 4}};
  EXPECT_EQ(seen, expected);
}

TEST(PathBlocks, GroupsWithDifferentStartsCannotBePermuted) {
  Paths paths = random_paths(60, 100, 3);
  EXPECT_FALSE(plan_of(paths).pooled);
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i][0] = i % 2;
  EXPECT_TRUE(plan_of(paths).pooled);
}

}  // namespace
}  // namespace ergodic
