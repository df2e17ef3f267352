// Numbering the distinct values among many whole numbers.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

struct KeyRanks {
  // The values that occur, in increasing order.
  std::vector<std::int64_t> distinct;
  // For each key, its index in `distinct`.
  std::vector<int> ranks;

  int n_distinct() const { return static_cast<int>(distinct.size()); }
};

// No key may be negative. Linear where the largest key is of the order of
// their number, and a sort otherwise.
KeyRanks rank_keys(const std::vector<std::int64_t>& keys);

// The same in place, for keys from 0 to under `limit`.
KeyRanks rank_small_keys(std::vector<int> keys, std::size_t limit);

}  // namespace ergodic
