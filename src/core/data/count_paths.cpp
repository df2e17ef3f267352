#include "core/data/count_paths.h"

#include <algorithm>
#include <stdexcept>

namespace ergodic {
namespace {

// A table on this many states takes 8 MB, which still fits in a large cache.
constexpr int kMostTabledStates = 1024;

// The moves at the end of `length` codes that go from a state to itself.
std::int64_t closing_stays(const int* codes, std::int64_t length) {
  std::int64_t at = length - 1;
  while (at > 0 && codes[at - 1] == codes[at]) --at;
  return length - 1 - at;
}

}  // namespace

void PathCounter::allow_states(int n_states) {
  if (n_states <= n_states_) return;
  const std::vector<MoveCount> tabled =
      table_.empty() ? std::vector<MoveCount>() : moves();
  n_states_ = n_states;
  const std::size_t width = n_states <= kMostTabledStates ? n_states : 0;
  table_ = std::vector<std::int64_t>(width * width);
  for (const MoveCount& move : tabled) {
    if (table_.empty()) {
      list_move(move.from, move.to, move.n);
    } else {
      table_[(move.from - 1) * width + (move.to - 1)] = move.n;
    }
  }
}

void PathCounter::list_move(int from, int to, std::int64_t n) {
  const std::size_t at = index_.number(pair_key(from, to));
  if (at == listed_.size()) listed_.push_back({from, to, 0});
  listed_[at].n += n;
}

// Counts the moves from the state `from` on through `codes`, none missing.
void PathCounter::count_unbroken(int from, const int* codes,
                                 std::int64_t length) {
  std::int64_t* const table = table_.empty() ? nullptr : table_.data();
  const int width = n_states_;
  for (std::int64_t at = 0; at < length; ++at) {
    const int to = codes[at];
    if (table != nullptr) {
      ++table[(from - 1) * width + (to - 1)];
    } else {
      list_move(from, to, 1);
    }
    from = to;
  }
}

void PathCounter::add_lagged(int code) {
  if (static_cast<std::int64_t>(recent_.size()) == lag_) {
    if (recent_.front() != missing_ && code != missing_) {
      count_unbroken(recent_.front(), &code, 1);
    }
    recent_.pop_front();
  }
  recent_.push_back(code);
}

void PathCounter::begin_path(double first) {
  end_path();
  path_.first = first;
}

void PathCounter::extend_path(const int* codes, std::int64_t length) {
  // Runs of known states are taken in blocks, which stay in the cache between
  // being checked and being counted.
  constexpr std::int64_t kBlock = 4096;
  const int* const end = codes + length;
  const auto is_state = [n_states = n_states_](int code) {
    return code >= 1 && code <= n_states;
  };
  while (codes < end) {
    if (*codes != missing_ && !is_state(*codes)) {
      throw std::invalid_argument("A path holds a state that is out of range.");
    }
    if (lag_ > 1) {
      add_lagged(*codes++);
      continue;
    }
    if (*codes == missing_) {
      ++n_missing_;
      ++codes;
      continue;
    }
    const std::int64_t run =
        std::find_if_not(codes,
                         codes + std::min<std::int64_t>(end - codes, kBlock),
                         is_state) -
        codes;
    std::int64_t stays = closing_stays(codes, run);
    if (path_.length == 0) {
      path_.start = *codes;
      path_.first += static_cast<double>(n_missing_);
    } else if (n_missing_ > 0) {
      path_.gaps.push_back(path_.length + 1);
      path_.length += n_missing_;
      path_.gaps.push_back(path_.length);
    } else {
      count_unbroken(path_.end, codes, 1);
      if (stays == run - 1 && *codes == path_.end) stays += path_.stays + 1;
    }
    count_unbroken(*codes, codes + 1, run - 1);
    path_.length += run;
    path_.end = codes[run - 1];
    path_.stays = stays;
    n_missing_ = 0;
    codes += run;
  }
}

void PathCounter::end_path() {
  if (path_.length > 0) ++shapes_[std::move(path_)];
  path_ = PathShape();
  if (lag_ > 1) recent_.clear();
  n_missing_ = 0;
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
