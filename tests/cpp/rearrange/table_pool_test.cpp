#include "core/rearrange/table_pool.h"

#include <stdexcept>

#include "core/rearrange/pieces.h"
#include "core/rearrange/refit.h"
#include "rearrange/tapes.h"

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

// Four pieces of one move each in one stratum, and one alone in another.
Pieces five_pieces() {
  return {2,
          {0, 4, 5},
          {0, 0, 1, 1, 1},
          {0, 1, 2, 3, 4, 5},
          {0, 1, 2, 3, 4},
          {1, 2, 3, 4, 5}};
}

TEST(Pieces, GroupsArePermutedUniformlyWithinStrata) {
  const Pieces pieces = five_pieces();
  const TableDraw draw = piece_draw(pieces, 5);
  std::map<TableCounts, int> seen;
  Stream stream(1, 0);
  for (int i = 0; i < 6000; ++i) {
    TableCounts counts(10);
    draw(stream, counts, Worker());
    ASSERT_EQ(counts[9], 5);
    ASSERT_EQ(counts[4] + counts[5], 3);
    ++seen[counts];
  }
  EXPECT_EQ(seen.size(), 6U);
  expect_uniform(seen);
}

TEST(TablePool, ThreadsDoNotChangeTheResult) {
  const Pieces pieces = five_pieces();
  const Tables tables{{2, 2}, {2, 3}, TableStatistic::kG};
  const TableCounts observed{1, 0, 0, 2, 3, 0, 0, 4, 0, 5};
  const TableDraw draw = piece_draw(pieces, 5);
  const TablePool one = pool_tables(tables, observed, draw, 500, 7, {1, {}});
  const TablePool two = pool_tables(tables, observed, draw, 500, 7, {2, {}});
  EXPECT_EQ(one.totals, two.totals);
  EXPECT_EQ(one.reached, two.reached);
  EXPECT_GT(one.reached[0], 0);
}

TEST(TablePool, PollingCanInterruptIt) {
  const Pieces pieces = five_pieces();
  const Execution stop{2, [](double) { throw std::runtime_error("stop"); }};
  EXPECT_THROW(pool_tables({{2}, {5}, TableStatistic::kG}, TableCounts(10),
                           piece_draw(pieces, 5), 1000000, 7, stop),
               std::runtime_error);
}

TEST(Refit, StaysDrawnInBulkHaveTheChainsMeans) {
  SparseRows pooled;
  pooled.add(0, 8);
  pooled.add(1, 2);
  pooled.close_row();
  pooled.close_row();
  TableCounts counts(2);
  Stream stream(1, 0);
  refit_draw(pooled, {{0, 0, 3, 100000}}, 1)(stream, counts, Worker());
  EXPECT_NEAR(counts[0] / 1e5, 0.8 + 0.64 + 0.512, 0.015);
  EXPECT_NEAR(counts[1] / 1e5, 1 - 0.512, 0.006);
}

}  // namespace
}  // namespace ergodic
