#include "core/rearrange/key_ranks.h"

#include <algorithm>
#include <climits>
#include <utility>

namespace ergodic {

KeyRanks rank_small_keys(std::vector<int> keys, std::size_t limit) {
  KeyRanks result{{}, std::move(keys)};
  std::vector<int> rank_of(limit);
  for (const int key : result.ranks) rank_of[key] = 1;
  for (std::size_t key = 0; key < limit; ++key) {
    if (rank_of[key] == 0) continue;
    rank_of[key] = result.n_distinct();
    result.distinct.push_back(static_cast<std::int64_t>(key));
  }
  if (result.distinct.size() < limit) {
    for (int& key : result.ranks) key = rank_of[key];
  }
  return result;
}

KeyRanks rank_keys(const std::vector<std::int64_t>& keys) {
  if (keys.empty()) return {};
  const std::size_t largest = *std::max_element(keys.begin(), keys.end());
  // Up to here a table of all values takes no more memory than a sorted copy.
  if (largest < std::min<std::size_t>(2 * keys.size(), INT_MAX)) {
    return rank_small_keys({keys.begin(), keys.end()}, largest + 1);
  }
  KeyRanks result{{}, std::vector<int>(keys.size())};
  std::vector<std::int64_t>& distinct = result.distinct;
  distinct = keys;
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  distinct.shrink_to_fit();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    result.ranks[i] = static_cast<int>(
        std::lower_bound(distinct.begin(), distinct.end(), keys[i]) -
        distinct.begin());
  }
  return result;
}

}  // namespace ergodic
