#include "core/data/count_strata.h"

namespace ergodic {

void StratumCounter::add_path(const int* codes, const int* strata,
                              std::int64_t length) {
  for (std::int64_t at = 0; at + 1 < length; ++at) {
    const int from = codes[at];
    const int to = codes[at + 1];
    if (from == missing_ || to == missing_) continue;
    const int move = move_index_.number(pair_key(from, to));
    const std::size_t cell = cell_index_.number(pair_key(strata[at], move));
    if (cell == moves_.size()) {
      moves_.push_back({from, to, 0});
      strata_.push_back(strata[at]);
    }
    ++moves_[cell].n;
  }
}

}  // namespace ergodic
