#include "core/rearrange/segment_swap.h"

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

// The edges after one draw: each position has a row of its own.
std::vector<int> rearranged(const Runs& runs, std::uint64_t key) {
  TableLayout layout;
  for (int edge = 0; edge < 4; ++edge) {
    layout.columns.push_back(edge * runs.size());
  }
  for (int at = 0; at < runs.size(); ++at) layout.rows.push_back(at);
  TableCounts counts(4 * runs.edges.size());
  Stream stream(key, 1);
  swap_draw(runs, layout, key, Worker())(stream, counts, Worker());
  std::vector<int> edges(runs.size());
  for (int cell = 0; cell < 4 * runs.size(); ++cell) {
    if (counts[cell] > 0) edges[cell % runs.size()] = cell / runs.size();
  }
  return edges;
}

TEST(SegmentSwap, SwapsKeepTheUniformDistributionOfPairsOfPaths) {
  Runs runs = runs_of({{0, 1, 1, 0, 0, 1, 0}, {1, 0, 0, 1, 1}}, 2);
  std::map<std::vector<int>, int> seen = every_arrangement(runs);
  std::uint64_t key = 0;
  int moved = 0;
  for (const auto& [start, unused] : every_arrangement(runs)) {
    runs.edges = start;
    for (int i = 0; i < 60; ++i) {
      const std::vector<int> edges = rearranged(runs, ++key);
      ++seen.at(edges);
      moved += edges != start ? 1 : 0;
    }
  }
  EXPECT_GT(moved, static_cast<int>(key) / 2);
  expect_uniform(seen);
}

TEST(SegmentSwap, RunsTooShortToSwapStayAsTheyAre) {
  const Runs runs = runs_of({{0, 1}, {1, 1}}, 2);
  EXPECT_EQ(rearranged(runs, 1), runs.edges);
}

}  // namespace
}  // namespace ergodic
