#include "core/data/merge_sorted.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace ergodic {
namespace {

TEST(MergeSorted, PlacesRowsAsASearchOfEachWould) {
  const std::vector<int> added = {0, 2, 3, 4, 8, 9, 12};
  for (const std::vector<int>& old :
       {std::vector<int>{}, std::vector<int>{2, 5, 8, 9}}) {
    const std::vector<RowPlace> places = place_rows(
        static_cast<std::int64_t>(old.size()), 7,
        [&](std::int64_t i, std::int64_t j) { return old[i] - added[j]; });
    ASSERT_EQ(places.size(), added.size());
    for (std::size_t row = 0; row < added.size(); ++row) {
      const auto [first, last] =
          std::equal_range(old.begin(), old.end(), added[row]);
      EXPECT_EQ(places[row].before, first - old.begin());
      EXPECT_EQ(places[row].is_known, first != last);
    }
  }
}

}  // namespace
}  // namespace ergodic
