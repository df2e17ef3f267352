#include "core/rearrange/order_plan.h"

#include <set>

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

std::pair<bool, bool> pooled_and_on_counts(int n, int length,
                                           std::optional<bool> pool = {}) {
  const OrderPlan plan =
      plan_order_test(runs_of(random_paths(n, length, 3), 3), 1, pool);
  return {plan.pooled, plan.on_counts};
}

// The distinct tables among many replicates.
std::set<TableCounts> replicates_of(const Runs& runs, const OrderPlan& plan) {
  const HistoryTables tables(runs);
  std::set<TableCounts> seen;
  for (std::uint64_t key = 0; key < 2000; ++key) {
    TableCounts counts(tables.n_cells);
    Stream stream(key, 1);
    order_draw(runs, 1, tables, plan, key)(stream, counts, Worker());
    seen.insert(counts);
  }
  return seen;
}

TEST(OrderPlan, ShortPathsPoolAndAmpleDataAreDrawnOnCounts) {
  EXPECT_EQ(pooled_and_on_counts(1, 100, true), std::make_pair(false, false));
  EXPECT_EQ(pooled_and_on_counts(1, 5000), std::make_pair(false, true));
  EXPECT_EQ(pooled_and_on_counts(3, 400), std::make_pair(false, false));
  EXPECT_EQ(pooled_and_on_counts(30, 5), std::make_pair(true, false));
  EXPECT_EQ(pooled_and_on_counts(3000, 5), std::make_pair(true, true));
  EXPECT_EQ(pooled_and_on_counts(3000, 5, false), std::make_pair(false, false));
}

TEST(OrderPlan, EveryTableDrawnOnCountsIsThatOfSomePaths) {
  for (const bool pooled : {false, true}) {
    const Runs runs = pooled
                          ? runs_of({{0, 1, 1, 0}, {1, 1, 0, 1}, {0, 0, 1}}, 2)
                          : runs_of({{0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1}}, 2);
    const HistoryTables tables(runs);
    std::set<TableCounts> possible;
    for (const auto& [edges, unused] : every_arrangement(runs)) {
      TableCounts counts(tables.n_cells);
      tables.layout.add(runs, edges, counts);
      possible.insert(counts);
    }
    const std::set<TableCounts> drawn = replicates_of(runs, {pooled, true});
    EXPECT_GT(drawn.size(), 1U);
    EXPECT_TRUE(std::includes(possible.begin(), possible.end(), drawn.begin(),
                              drawn.end()));
  }
}

TEST(OrderPlan, AnAbsorbedPathDoesNotTradeWithOneThatWentOn) {
  const Runs apart = runs_of({{0, 1, 2}, {1, 1, 0}}, 3);
  const Runs alike = runs_of({{0, 1, 1}, {1, 1, 0}}, 3);
  for (const bool on_counts : {false, true}) {
    EXPECT_EQ(replicates_of(apart, {true, on_counts}).size(), 1U);
    EXPECT_EQ(replicates_of(alike, {true, on_counts}).size(), 2U);
  }
}

}  // namespace
}  // namespace ergodic
