#include "core/rearrange/trails.h"

#include <stdexcept>

#include "rearrange/tapes.h"

namespace ergodic {
namespace {

TEST(Trails, AShuffleIsUniformOverEulerTrails) {
  const Tape tape = tape_of({{0, 1, 1, 2, 0, 2, 1, 0, 0, 1}}, 3);
  std::map<std::vector<int>, int> seen = every_arrangement(tape);
  ASSERT_GT(seen.size(), 50U);
  TrailShuffler shuffler(tape, {});
  Stream stream(1, 0);
  for (int i = 0; i < 50000; ++i) {
    std::vector<int> edges = tape.edges;
    shuffler.shuffle_runs(edges, stream, Worker());
    ++seen.at(edges);
  }
  expect_uniform(seen);
}

TEST(Trails, TradingFuturesKeepsTheUniformLawOfUnequalRuns) {
  const Tape tape = tape_of({{0, 1, 1, 0, 0}, {1, 0, 1}, {0, 0, 1, 1}}, 2);
  std::map<std::vector<int>, int> seen = every_arrangement(tape);
  TrailShuffler shuffler(tape, {0, {0, 0, 0}});
  Stream stream(2, 0);
  int moved = 0;
  for (const auto& [start, unused] : every_arrangement(tape)) {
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

TEST(Trails, APathDrawnFromCountsIsUniform) {
  const Tape tape = tape_of({{0, 1, 1, 2, 0, 2, 1, 0}}, 3);
  std::vector<int> counts(9);
  for (const int edge : tape.edges) ++counts[edge];
  std::map<std::vector<int>, int> seen = every_arrangement(tape);
  Stream stream(3, 0);
  for (int i = 0; i < 20000; ++i) {
    ++seen.at(draw_trail(tape, counts, 0, stream, Worker()));
  }
  expect_uniform(seen);
}

TEST(Trails, CountsOfNoPathAreRefused) {
  const Tape graph = tape_of({}, 3);
  Stream stream(4, 0);
  const std::vector<int> apart{2, 0, 0, 0, 2, 0, 0, 0, 0};
  const std::vector<int> forked{0, 1, 1, 0, 0, 0, 0, 0, 0};
  for (const std::vector<int>& counts : {apart, forked}) {
    EXPECT_THROW(draw_trail(graph, counts, 0, stream, Worker()),
                 std::invalid_argument);
  }
}

}  // namespace
}  // namespace ergodic
