#include "core/rearrange/runs.h"

#include "core/rearrange/history_tables.h"
#include "core/rearrange/key_ranks.h"
#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

using Ints = std::vector<int>;
using Words = std::vector<std::int64_t>;

TEST(KeyRanks, SmallAndLargeKeysAreRankedAlike) {
  for (const std::int64_t scale : {1LL, 1000000000000LL}) {
    const KeyRanks ranked = rank_keys({4 * scale, 0, 4 * scale, 2 * scale});
    EXPECT_EQ(ranked.distinct, (Words{0, 2 * scale, 4 * scale}));
    EXPECT_EQ(ranked.ranks, (Ints{2, 0, 2, 1}));
  }
}

TEST(Runs, NoMoveCrossesAGapOrLeavesItsPath) {
  const Runs runs = runs_of({{-1, 0, 1, -1, 1, -1}, {}, {1}, {1, 1, 3}}, 4);
  EXPECT_EQ(runs.n_nodes, 4);
  EXPECT_EQ(runs.from, (Ints{0, 1, 1}));
  EXPECT_EQ(runs.to, (Ints{1, 1, 3}));
  EXPECT_EQ(runs.offsets, (Ints{0, 1, 3}));
  EXPECT_EQ(runs.n_paths(), 2);
  EXPECT_EQ(runs.sources[0].offset, 1);
  EXPECT_TRUE(runs.sources[0].resumes);
  EXPECT_EQ(runs.sources[1].path, 3);
  EXPECT_FALSE(runs.sources[1].resumes);
}

TEST(Runs, NodesAreTheHistoriesThatOccur) {
  const Runs runs = code_runs(paths_of({{1, 2, 3, 1, 2}, {4, 4, 4}}, 10), 2, 2);
  EXPECT_EQ(runs.histories, (Words{12, 23, 31}));
  EXPECT_EQ(runs.words, (Words{123, 231, 312}));
  EXPECT_EQ(runs.to, (Ints{1, 2, 0}));
  EXPECT_EQ(runs.n_runs(), 1);
}

TEST(HistoryTables, EachWordHasItsOwnCell) {
  const Runs runs = runs_of({{0, 0, 1, 0, 1, 1, 0, 0, 1}}, 2);
  const HistoryTables tables(runs);
  TableCounts counts(tables.n_cells);
  tables.layout.add(runs, runs.edges, counts);
  // The words 000, 100, 001 and 101, then 010, 110, 011 and 111.
  EXPECT_EQ(counts, (TableCounts{0, 1, 2, 1, 1, 1, 1, 0}));
}

TEST(GroupedRuns, MovesWithoutAGroupAreLeftOut) {
  const GroupedRuns data(runs_of({{0, 0, 0, 1, 1}, {1, 1}}, 2),
                         {0, 0, -1, 1, 1}, 2);
  EXPECT_EQ(data.counts.counts, (TableCounts{2, 0, 0, 0, 0, 2}));
  Ints begins;
  for (const Segment& segment : data.segments()) {
    begins.push_back(segment.begin);
  }
  EXPECT_EQ(begins, (Ints{0, 3, 4}));
}

}  // namespace
}  // namespace ergodic
