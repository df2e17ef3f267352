#include "core/rearrange/tables.h"

#include "core/rearrange/label_permutation.h"
#include "core/rearrange/pooled_fit.h"
#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

TEST(Tables, EmptyRowsAndColumnsAddNoFreedom) {
  Tables tables{{3, 1}, {3, 2}, TableStatistic::kPearson};
  const TableCounts counts{30, 0, 20, 0, 0, 0, 10, 0, 20, 4, 5};
  TableScores scores;
  score_tables(tables, counts, scores);
  EXPECT_NEAR(scores.total, 16.0 / 3, 1e-12);
  EXPECT_EQ(scores.freedom, (std::vector<double>{1, 0}));
  tables.statistic = TableStatistic::kG;
  score_tables(tables, counts, scores);
  EXPECT_NEAR(scores.total, 10.82306 / 2, 1e-5);
}

// Four paths of one move each in one block, and one alone in another.
GroupedRuns five_paths() {
  return grouped({{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}}, 3, {0, 0, 1, 1, 1});
}

TableDraw permute_five(const GroupedRuns& data) {
  return permutation_draw(data.runs, data.segments(), {0, 0, 0, 0, 1}, 2);
}

TEST(LabelPermutation, GroupsArePermutedUniformlyWithinBlocks) {
  const TableDraw draw = permute_five(five_paths());
  std::map<TableCounts, int> seen;
  Stream stream(1, 0);
  for (int i = 0; i < 6000; ++i) {
    TableCounts counts(10);
    draw(stream, counts, Worker());
    ASSERT_EQ(counts[9], 1);
    ASSERT_EQ(counts[4] + counts[5], 1);
    ++seen[counts];
  }
  EXPECT_EQ(seen.size(), 6U);
  expect_uniform(seen);
}

TEST(Tables, ThreadsAndRangesDoNotChangeTheReplicates) {
  const GroupedRuns data = five_paths();
  const Tables tables = data.counts.tables(TableStatistic::kG);
  TableScores scores;
  score_tables(tables, data.counts.counts, scores);
  Scores observed;
  scores.summarise(observed);
  const auto run = [&](const Replicates& range, int threads) {
    return resample_tables(tables, permute_five(data), observed, range,
                           {threads, {}});
  };
  const Resampled one = run({7, 0, 500}, 1);
  const Resampled two = run({7, 0, 500}, 2);
  EXPECT_EQ(one.parts, two.parts);
  EXPECT_EQ(one.reached, two.reached);
  EXPECT_GT(one.reached[0][0], 0);
  EXPECT_EQ(run({7, 400, 100}, 1).parts,
            std::vector<double>(one.parts.begin() + 400, one.parts.end()));
}

TEST(PooledFit, StaysDrawnInBulkHaveTheChainsMeans) {
  const GroupCounts pooled{2, 1, {0, 0}, {0, 1}, {8, 2}};
  TableCounts counts(2);
  Stream stream(1, 0);
  pooled_fit_draw(pooled, {{0, 0, 3, 100000}})(stream, counts, Worker());
  EXPECT_NEAR(counts[0] / 1e5, 0.8 + 0.64 + 0.512, 0.015);
  EXPECT_NEAR(counts[1] / 1e5, 1 - 0.512, 0.006);
}

}  // namespace
}  // namespace ergodic
