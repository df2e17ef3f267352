#include "core/data/count_paths.h"

#include <stdexcept>

namespace ergodic {

PathCounter::PathCounter(int n_states, int missing)
    : n_states_(n_states), missing_(missing) {
  if (n_states <= 1024) {
    table_.resize(static_cast<std::size_t>(n_states) * n_states);
  }
}

inline void PathCounter::count(int from, int to) {
  if (!table_.empty()) {
    ++table_[(from - 1) * n_states_ + (to - 1)];
    return;
  }
  const std::size_t at = index_.number(
      (static_cast<std::uint64_t>(from) << 32) | static_cast<unsigned>(to));
  if (at == listed_.size()) listed_.push_back({from, to, 0});
  ++listed_[at].n;
}

void PathCounter::add(const int* codes, std::int64_t length, double first) {
  while (length > 0 && codes[length - 1] == missing_) --length;
  for (; length > 0 && *codes == missing_; --length, ++first) ++codes;
  if (length == 0) return;

  PathShape shape{codes[0], codes[length - 1], length, first, {}};
  int from = missing_;
  for (std::int64_t at = 0; at < length; ++at) {
    const int to = codes[at];
    if (to == missing_) {
      if (from != missing_) shape.gaps.push_back(at + 1);
    } else if (to < 1 || to > n_states_) {
      throw std::invalid_argument("A path holds a state that is out of range.");
    } else if (from != missing_) {
      count(from, to);
    } else if (at > 0) {
      shape.gaps.push_back(at);
    }
    from = to;
  }
  ++shapes_[std::move(shape)];
}

std::vector<MoveCount> PathCounter::moves() const {
  std::vector<MoveCount> moves = listed_;
  for (int cell = 0; cell < static_cast<int>(table_.size()); ++cell) {
    if (table_[cell] > 0) {
      moves.push_back(
          {cell / n_states_ + 1, cell % n_states_ + 1, table_[cell]});
    }
  }
  return moves;
}

}  // namespace ergodic
