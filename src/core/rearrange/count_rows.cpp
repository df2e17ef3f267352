#include "core/rearrange/count_rows.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace ergodic {
namespace {

constexpr std::size_t kVectorBytes = 16;
// Seven vectors of sums stay in registers.
constexpr std::size_t kVectors = 7;
// With counts up to here, a byte or two hold the sum of enough rows.
constexpr int kHighestByte = 15;
constexpr int kHighestShort = 4000;

template <typename Count>
struct Simd;
template <>
struct Simd<std::uint8_t> {
  using Vector = std::uint8_t __attribute__((vector_size(kVectorBytes)));
};
template <>
struct Simd<std::uint16_t> {
  using Vector = std::uint16_t __attribute__((vector_size(kVectorBytes)));
};

template <typename Count>
using Lanes = std::array<Count, kVectors * kVectorBytes / sizeof(Count)>;

// The sums of the first few columns of `rows`, which must fit in a Count.
template <typename Count>
Lanes<Count> sum_lanes(const Count* full, std::size_t width, Items rows) {
  using Vector = typename Simd<Count>::Vector;
  Vector sums[kVectors] = {};
  for (const int row : rows) {
#pragma GCC unroll 7
    for (std::size_t k = 0; k < kVectors; ++k) {
      Vector counts;
      std::memcpy(&counts,
                  full + row * width + k * kVectorBytes / sizeof(Count),
                  kVectorBytes);
      sums[k] += counts;
    }
  }
  Lanes<Count> lanes;
#pragma GCC unroll 7
  for (std::size_t k = 0; k < kVectors; ++k) {
    const Vector sum = sums[k];
    std::memcpy(&lanes[k * kVectorBytes / sizeof(Count)], &sum, kVectorBytes);
  }
  return lanes;
}

// Calls visit(column, count) for the distinct items of each of `lists`, and
// then close().
template <typename Visit, typename Close>
void each_count(const std::vector<Items>& lists, int n_columns,
                const Visit& visit, const Close& close) {
  std::vector<int> counts(n_columns);
  std::vector<int> used(n_columns + 1);
  for (const Items& list : lists) {
    int n_used = 0;
    for (const int column : list) {
      used[n_used] = column;
      n_used += counts[column]++ == 0 ? 1 : 0;
    }
    for (const int column : Items{used.data(), n_used}) {
      visit(column, counts[column]);
      counts[column] = 0;
    }
    close();
  }
}

}  // namespace

CountRows::CountRows(const std::vector<Items>& lists, int n_columns)
    : n_columns_(n_columns) {
  std::size_t n_entries = 0;
  each_count(
      lists, n_columns,
      [&](int, int count) {
        highest_ = std::max(highest_, count);
        ++n_entries;
      },
      [] {});
  // One entry costs as much to add as two vectors.
  const auto suits = [&](std::size_t count_bytes, int highest) {
    return highest_ <= highest && lists.size() * n_columns * count_bytes <=
                                      2 * kVectorBytes * n_entries;
  };
  if (suits(1, kHighestByte)) {
    fill(lists, bytes_);
  } else if (suits(2, kHighestShort)) {
    fill(lists, shorts_);
  } else {
    entries_.reserve(n_entries);
    each_count(
        lists, n_columns,
        [&](int column, int count) {
          entries_.push_back({column, count});
        },
        [&] { offsets_.push_back(static_cast<int>(entries_.size())); });
  }
}

template <typename Count>
void CountRows::fill(const std::vector<Items>& lists,
                     std::vector<Count>& full) {
  // Vectors are read past the end of a row, and those sums are not used.
  full.resize(lists.size() * n_columns_ + Lanes<Count>().size());
  Count* row = full.data();
  for (const Items& list : lists) {
    for (const int column : list) ++row[column];
    row += n_columns_;
  }
}

template <typename Count>
void CountRows::add_full(const std::vector<Count>& full, Items rows,
                         std::int64_t* sums, std::size_t stride) const {
  const int batch = std::numeric_limits<Count>::max() / highest_;
  const int n_lanes = Lanes<Count>().size();
  for (int left = 0; left < n_columns_; left += n_lanes) {
    // Batches are gathered in wider lanes, which cannot overflow: all the
    // lists together have under 2^31 items.
    std::array<std::uint32_t, Lanes<Count>().size()> totals{};
    for (int done = 0; done < rows.size; done += batch) {
      const Lanes<Count> lanes =
          sum_lanes(full.data() + left, n_columns_,
                    {rows.first + done, std::min(batch, rows.size - done)});
      for (std::size_t k = 0; k < lanes.size(); ++k) totals[k] += lanes[k];
    }
    for (int k = 0; k < std::min(n_lanes, n_columns_ - left); ++k) {
      sums[(left + k) * stride] += totals[k];
    }
  }
}

void CountRows::add(Items rows, std::int64_t* sums, std::size_t stride) const {
  if (!bytes_.empty()) {
    add_full(bytes_, rows, sums, stride);
  } else if (!shorts_.empty()) {
    add_full(shorts_, rows, sums, stride);
  } else {
    for (const int row : rows) {
      const Entry* const last = entries_.data() + offsets_[row + 1];
      for (const Entry* at = entries_.data() + offsets_[row]; at < last; ++at) {
        sums[at->column * stride] += at->count;
      }
    }
  }
}

}  // namespace ergodic
