// Reduces paths to their transition counts and their design.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "core/data/value_index.h"

namespace ergodic {

struct MoveCount {
  int from;
  int to;
  std::int64_t n;
};

// What a path shares with others of its design, once its missing ends are cut.
struct PathShape {
  int start;
  int end;
  std::int64_t length;
  // The period of the first state.
  double first;
  // The first and the last position, from 1, of each run of missing states.
  std::vector<std::int64_t> gaps;

  bool operator<(const PathShape& other) const {
    return std::tie(start, end, length, first, gaps) <
           std::tie(other.start, other.end, other.length, other.first,
                    other.gaps);
  }
};

// Memory is linear in the distinct moves and shapes, plus a table of 8 MB at
// most. States keep the caller's codes, which run from 1 to n_states.
class PathCounter {
 public:
  // `missing` is the code of a missing state. Any other code out of range
  // throws std::invalid_argument.
  PathCounter(int n_states, int missing);

  // Adds one path, whose first code is at period `first`.
  void add(const int* codes, std::int64_t length, double first);

  // The moves that were seen, in no set order.
  std::vector<MoveCount> moves() const;
  const std::map<PathShape, std::int64_t>& shapes() const { return shapes_; }

 private:
  void count(int from, int to);

  int n_states_;
  int missing_;
  std::vector<std::int64_t> table_;
  ValueIndex index_;
  std::vector<MoveCount> listed_;
  std::map<PathShape, std::int64_t> shapes_;
};

}  // namespace ergodic
