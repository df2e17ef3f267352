// Reduces paths to their transition counts and their design.
#pragma once

#include <cstdint>
#include <deque>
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
  int start = 0;
  int end = 0;
  std::int64_t length = 0;
  // The period of the first state.
  double first = 0;
  // The first and the last position, from 1, of each run of missing states.
  std::vector<std::int64_t> gaps;
  // The moves, after any last gap, by which it ends in staying where it is.
  std::int64_t stays = 0;

  bool operator<(const PathShape& other) const {
    return std::tie(start, end, length, first, gaps, stays) <
           std::tie(other.start, other.end, other.length, other.first,
                    other.gaps, other.stays);
  }
};

// Counts paths that may come in pieces, as the chunks of a file do. Memory is
// linear in the distinct moves and shapes, plus a table of 8 MB at most. States
// keep the caller's codes, which run from 1.
class PathCounter {
 public:
  // `missing` is the code of a missing state. With a `lag` above 1, the moves
  // are the pairs of known states that many steps apart, and no shape is kept.
  explicit PathCounter(int missing, std::int64_t lag = 1)
      : missing_(missing), lag_(lag) {}

  // Allows the codes up to `n_states`, a number that may only grow. Any other
  // code makes extend_path() throw std::invalid_argument.
  void allow_states(int n_states);

  // Ends the current path, and begins one at the period `first`.
  void begin_path(double first);
  // Appends `length` codes to the current path.
  void extend_path(const int* codes, std::int64_t length);
  void end_path();

  // The moves that were seen, in no set order.
  std::vector<MoveCount> moves() const;
  // How many of the paths that have ended have each shape.
  const std::map<PathShape, std::int64_t>& shapes() const { return shapes_; }
  // The entries that are stored: a measure of the memory in use.
  std::size_t size() const { return listed_.size() + shapes_.size(); }

 private:
  void count_unbroken(int from, const int* codes, std::int64_t length);
  void add_lagged(int code);
  void list_move(int from, int to, std::int64_t n);

  int missing_;
  std::int64_t lag_;
  int n_states_ = 0;
  // Moves are counted in `table_` if the states are few, and else in `listed_`.
  std::vector<std::int64_t> table_;
  ValueIndex index_;
  std::vector<MoveCount> listed_;
  std::map<PathShape, std::int64_t> shapes_;
  // The current path up to its last known state, and the missing ones since.
  PathShape path_;
  std::int64_t n_missing_ = 0;
  // With a lag, the last codes of the current path, up to that many.
  std::deque<int> recent_;
};

}  // namespace ergodic
