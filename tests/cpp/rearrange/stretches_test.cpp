#include "core/rearrange/stretches.h"

#include "rearrange/tapes.h"

namespace ergodic {
namespace {

// The edges after one draw: each position has a row of its own.
std::vector<int> rearranged(const Tape& tape, std::uint64_t key) {
  Tally tally;
  for (int edge = 0; edge < 4; ++edge) {
    tally.columns.push_back(edge * tape.size());
  }
  for (int at = 0; at < tape.size(); ++at) tally.rows.push_back(at);
  TableCounts counts(4 * tape.edges.size());
  Stream stream(key, 1);
  stretch_draw(tape, tally, key, Worker())(stream, counts, Worker());
  std::vector<int> edges(tape.size());
  for (int cell = 0; cell < 4 * tape.size(); ++cell) {
    if (counts[cell] > 0) edges[cell % tape.size()] = cell / tape.size();
  }
  return edges;
}

TEST(Stretches, SwapsKeepTheUniformLawOfPairsOfPaths) {
  Tape tape = tape_of({{0, 1, 1, 0, 0, 1, 0}, {1, 0, 0, 1, 1}}, 2);
  std::map<std::vector<int>, int> seen = every_arrangement(tape);
  std::uint64_t key = 0;
  int moved = 0;
  for (const auto& [start, unused] : every_arrangement(tape)) {
    tape.edges = start;
    for (int i = 0; i < 60; ++i) {
      const std::vector<int> edges = rearranged(tape, ++key);
      ++seen.at(edges);
      moved += edges != start ? 1 : 0;
    }
  }
  EXPECT_GT(moved, static_cast<int>(key) / 2);
  expect_uniform(seen);
}

TEST(Stretches, ATapeTooShortToSwapStaysAsItIs) {
  const Tape tape = tape_of({{0, 1}, {1, 1}}, 2);
  EXPECT_EQ(rearranged(tape, 1), tape.edges);
}

}  // namespace
}  // namespace ergodic
