#include "core/rearrange/count_rows.h"

#include <gtest/gtest.h>

#include "core/rearrange/without_replacement.h"

namespace ergodic {
namespace {

struct Shape {
  int n_rows;
  int length;
  int n_columns;
};

// These are stored as bytes, as pairs of bytes, and as lists of entries. There
// are enough rows for a sum to overflow each narrow type.
TEST(CountRows, SumsAreThoseOfTheItemsInEveryStorage) {
  Stream stream(1, 0);
  for (const Shape shape : {Shape{900, 200, 130}, Shape{300, 1500, 3},
                            Shape{50, 4, 5000}, Shape{3, 20000, 2}}) {
    std::vector<std::vector<int>> items(shape.n_rows);
    std::vector<Items> lists;
    std::vector<int> chosen;
    std::vector<std::int64_t> expected(2 * shape.n_columns, 1);
    for (int row = 0; row < shape.n_rows; ++row) {
      if (row % 5 != 1) chosen.push_back(row);
      for (int k = 0; k < shape.length; ++k) {
        items[row].push_back(draw_index(stream, shape.n_columns));
        if (row % 5 != 1) ++expected[2 * items[row].back()];
      }
      lists.push_back({items[row].data(), shape.length});
    }
    std::vector<std::int64_t> sums(expected.size(), 1);
    CountRows(lists, shape.n_columns)
        .add({chosen.data(), static_cast<int>(chosen.size())}, sums.data(), 2);
    EXPECT_EQ(sums, expected);
  }
}

}  // namespace
}  // namespace ergodic
