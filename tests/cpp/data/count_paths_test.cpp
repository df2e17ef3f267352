#include "core/data/count_paths.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>

#include "core/data/count_strata.h"

namespace ergodic {
namespace {

constexpr int kMissing = -1;

using Table = std::map<std::pair<int, int>, std::int64_t>;

Table as_table(const std::vector<MoveCount>& moves) {
  Table table;
  for (const MoveCount& move : moves) {
    EXPECT_TRUE(table.emplace(std::pair(move.from, move.to), move.n).second);
  }
  return table;
}

// A path whose codes grow with the position, up to `n_states`.
std::vector<int> random_path(int length, int n_states) {
  std::mt19937 random(7);
  std::vector<int> codes(length);
  for (int at = 0; at < length; ++at) {
    const unsigned most = 1 + at * n_states / length;
    const int code = 1 + static_cast<int>(random() % most);
    codes[at] = random() % 9 == 0 ? kMissing : code;
  }
  return codes;
}

TEST(PathCounter, CutsMissingEndsAndListsGaps) {
  const std::vector<int> codes = {kMissing, 1, 2, kMissing, kMissing,
                                  2,        2, 1, kMissing};
  PathCounter counter(kMissing);
  counter.allow_states(2);
  for (int copy = 0; copy < 2; ++copy) {
    counter.begin_path(10);
    counter.extend_path(codes.data(), 9);
  }
  counter.begin_path(1);
  counter.extend_path(codes.data(), 1);
  counter.end_path();

  EXPECT_EQ(as_table(counter.moves()),
            (Table{{{1, 2}, 2}, {{2, 1}, 2}, {{2, 2}, 2}}));
  ASSERT_EQ(counter.shapes().size(), 1U);
  const auto& [shape, n] = *counter.shapes().begin();
  EXPECT_EQ(n, 2);
  EXPECT_EQ(shape.start, 1);
  EXPECT_EQ(shape.end, 1);
  EXPECT_EQ(shape.length, 7);
  EXPECT_EQ(shape.first, 11);
  EXPECT_EQ(shape.gaps, (std::vector<std::int64_t>{3, 4}));
}

TEST(PathCounter, PiecesAndNewStatesDoNotChangeTheCounts) {
  constexpr int kLength = 20000;
  // The second outgrows the dense table on the way.
  for (const int n_states : {5, 1500}) {
    const std::vector<int> codes = random_path(kLength, n_states);
    Table expected;
    for (int at = 1; at < kLength; ++at) {
      if (codes[at - 1] > 0 && codes[at] > 0) {
        ++expected[{codes[at - 1], codes[at]}];
      }
    }
    std::map<PathShape, std::int64_t> shapes;
    for (const int piece : {kLength, 2500, n_states == 5 ? 1 : 1000}) {
      PathCounter counter(kMissing);
      for (int at = 0; at < kLength; at += piece) {
        const int* const begin = codes.data() + at;
        counter.allow_states(*std::max_element(begin, begin + piece));
        counter.extend_path(begin, piece);
      }
      counter.end_path();
      EXPECT_EQ(as_table(counter.moves()), expected);
      shapes.insert(counter.shapes().begin(), counter.shapes().end());
    }
    EXPECT_EQ(shapes.size(), 1U);
  }
}

TEST(PathCounter, CountsTheStaysThatEndAPath) {
  const std::vector<std::pair<std::vector<int>, std::int64_t>> cases = {
      {{1, 1, 2}, 0},
      {{1, 2, 2, 2, kMissing}, 2},
      {{2, 2, 1, 2, 2}, 1},
      {{2, 2, kMissing, 2, 2}, 1},
      {std::vector<int>(9000, 2), 8999}};
  for (const auto& [codes, stays] : cases) {
    for (const std::size_t piece : {std::size_t{1}, codes.size()}) {
      PathCounter counter(kMissing);
      counter.allow_states(2);
      for (std::size_t at = 0; at < codes.size(); at += piece) {
        counter.extend_path(&codes[at], static_cast<std::int64_t>(piece));
      }
      counter.end_path();
      EXPECT_EQ(counter.shapes().begin()->first.stays, stays);
    }
  }
}

TEST(PathCounter, PairsStatesAtALagWithinEachPath) {
  const std::vector<int> codes = {1, kMissing, 2, 2, 1};
  PathCounter counter(kMissing, 2);
  counter.allow_states(2);
  for (int copy = 0; copy < 2; ++copy) {
    counter.begin_path(1);
    counter.extend_path(codes.data(), 1);
    counter.extend_path(codes.data() + 1, 4);
  }
  EXPECT_EQ(as_table(counter.moves()), (Table{{{1, 2}, 2}, {{2, 1}, 2}}));
}

TEST(PathCounter, RefusesACodeOutOfRange) {
  for (const int code : {0, 3, -2}) {
    PathCounter counter(kMissing);
    counter.allow_states(2);
    const std::array<int, 2> codes = {1, code};
    EXPECT_THROW(counter.extend_path(codes.data(), 2), std::invalid_argument);
  }
}

TEST(StratumCounter, AMoveIsInTheStratumWhereItBegins) {
  const std::vector<int> codes = {1, 2, 1, 2, kMissing, 1, 2, 1, 2};
  const std::vector<int> strata = {5, 5, 6, 6, 6, 5, 9, 6, 9};
  StratumCounter counter(kMissing);
  counter.add_path(codes.data(), strata.data(), 7);
  counter.add_path(codes.data() + 7, strata.data() + 7, 2);
  std::map<int, Table> found;
  for (std::size_t at = 0; at < counter.moves().size(); ++at) {
    found[counter.strata()[at]].merge(as_table({counter.moves()[at]}));
  }
  EXPECT_EQ(found, (std::map<int, Table>{{5, {{{1, 2}, 2}, {{2, 1}, 1}}},
                                         {6, {{{1, 2}, 2}}}}));
}

}  // namespace
}  // namespace ergodic
