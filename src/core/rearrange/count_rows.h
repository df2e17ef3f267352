// Many rows of counts, stored so that any set of them is quick to add up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ergodic {

// Some whole numbers, which belong to the caller.
struct Items {
  const int* first;
  int size;

  const int* begin() const { return first; }
  const int* end() const { return first + size; }
};

class CountRows {
 public:
  // Row i counts the items of lists[i], which are columns from 0.
  CountRows(const std::vector<Items>& lists, int n_columns);

  // Adds each of the `rows` to sums[0], sums[stride], and so on.
  void add(Items rows, std::int64_t* sums, std::size_t stride) const;

 private:
  template <typename Count>
  void fill(const std::vector<Items>& lists, std::vector<Count>& full);
  template <typename Count>
  void add_full(const std::vector<Count>& full, Items rows, std::int64_t* sums,
                std::size_t stride) const;

  int n_columns_;
  int highest_ = 1;
  // Rows with many entries are stored in full, in one of these two. A row is
  // then added in a few SIMD instructions.
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint16_t> shorts_;
  // Otherwise row i owns the entries from offsets_[i] up to offsets_[i + 1].
  struct Entry {
    int column;
    int count;
  };
  std::vector<int> offsets_{0};
  std::vector<Entry> entries_;
};

}  // namespace ergodic
