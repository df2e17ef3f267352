#include "core/rearrange/key_ranks.h"

#include <algorithm>

namespace ergodic {

KeyRanks rank_keys(const std::vector<std::int64_t>& keys) {
  KeyRanks result{{}, std::vector<int>(keys.size())};
  if (keys.empty()) return result;
  std::vector<std::int64_t>& distinct = result.distinct;
  const std::size_t largest = *std::max_element(keys.begin(), keys.end());
  // Up to here a table of all values takes no more memory than a sorted copy.
  if (largest < 2 * keys.size()) {
    std::vector<int> rank_of(largest + 1);
    for (const std::int64_t key : keys) rank_of[key] = 1;
    for (std::size_t key = 0; key <= largest; ++key) {
      if (rank_of[key] == 0) continue;
      rank_of[key] = result.n_distinct();
      distinct.push_back(static_cast<std::int64_t>(key));
    }
    std::transform(keys.begin(), keys.end(), result.ranks.begin(),
                   [&](std::int64_t key) { return rank_of[key]; });
    return result;
  }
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
