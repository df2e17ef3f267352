#include "core/rearrange/path_shuffle.h"

#include <stdexcept>

#include "rearrange/small_runs.h"

namespace ergodic {
namespace {

TEST(PathShuffle, AShuffleIsUniformOverEulerianPaths) {
  const Runs runs = runs_of({{0, 1, 1, 2, 0, 2, 1, 0, 0, 1}}, 3);
  std::map<std::vector<int>, int> seen = every_arrangement(runs);
  ASSERT_GT(seen.size(), 50U);
  PathShuffler shuffler(runs, {});
  Stream stream(1, 0);
  for (int i = 0; i < 50000; ++i) {
    std::vector<int> edges = runs.edges;
    shuffler.shuffle_runs(edges, stream, Worker());
    ++seen.at(edges);
  }
  expect_uniform(seen);
}

TEST(PathShuffle, TradingFuturesKeepsTheUniformDistributionOfUnequalRuns) {
  const Runs runs = runs_of({{0, 1, 1, 0, 0}, {1, 0, 1}, {0, 0, 1, 1}}, 2);
  std::map<std::vector<int>, int> seen = every_arrangement(runs);
  PathShuffler shuffler(runs, {0, {0, 0, 0}});
  Stream stream(2, 0);
  int moved = 0;
  for (const auto& [start, unused] : every_arrangement(runs)) {
    for (int i = 0; i < 200; ++i) {
      std::vector<int> edges = start;
      shuffler.trade_futures(edges, stream);
      ++seen.at(edges);
      moved += edges != start ? 1 : 0;
    }
  }
  EXPECT_GT(moved, 100 * static_cast<int>(seen.size()));
  expect_uniform(seen);
}

TEST(PathShuffle, APathDrawnFromCountsIsUniform) {
  const Runs runs = runs_of({{0, 1, 1, 2, 0, 2, 1, 0}}, 3);
  std::vector<int> counts(runs.n_edges());
  for (const int edge : runs.edges) ++counts[edge];
  std::map<std::vector<int>, int> seen = every_arrangement(runs);
  Stream stream(3, 0);
  for (int i = 0; i < 20000; ++i) {
    ++seen.at(draw_path(runs, counts, 0, stream, Worker()));
  }
  expect_uniform(seen);
}

TEST(PathShuffle, CountsOfNoPathAreRefused) {
  const Runs graph = runs_of({{0, 0, 1, 1}, {0, 2}}, 3);
  Stream stream(4, 0);
  const std::vector<int> apart{2, 0, 0, 2};
  const std::vector<int> forked{0, 1, 1, 0};
  for (const std::vector<int>& counts : {apart, forked}) {
    EXPECT_THROW(draw_path(graph, counts, 0, stream, Worker()),
                 std::invalid_argument);
  }
}

}  // namespace
}  // namespace ergodic
