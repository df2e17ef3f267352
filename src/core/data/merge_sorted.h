// Where the rows of one sorted table belong among those of another.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

struct RowPlace {
  // The number of old rows that come before the new row.
  std::int64_t before;
  // Is it equal to the old row that follows those?
  bool is_known;
};

// The place of each of `n_new` rows among `n_old` rows. compare(old, new) gives
// the sign of their order. It is called about n_new log(n_old) times, so adding
// a few rows to many costs little.
template <typename Compare>
std::vector<RowPlace> place_rows(std::int64_t n_old, std::int64_t n_new,
                                 const Compare& compare) {
  std::vector<RowPlace> places;
  std::int64_t low = 0;
  for (std::int64_t row = 0; row < n_new; ++row) {
    for (std::int64_t high = n_old; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      if (compare(middle, row) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    places.push_back({low, low < n_old && compare(low, row) == 0});
  }
  return places;
}

}  // namespace ergodic
