#include "core/rearrange/fixed_margins.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "core/rearrange/without_replacement.h"

namespace ergodic {
namespace {

// A set is either dealt one move at a time, or split by a hypergeometric draw
// for each cell. One such draw costs as much as dealing this many moves.
constexpr std::int64_t kCellCost = 60;
// Dealing takes memory for each move, so larger sets are always split.
constexpr std::int64_t kMostDealt = 1 << 24;

class MarginDraw {
 public:
  explicit MarginDraw(std::shared_ptr<const FixedMargins> margins)
      : margins_(std::move(margins)),
        rows_(margins_->rows),
        columns_(margins_->columns) {}

  void operator()(Stream& stream, TableCounts& counts, const Worker& worker) {
    counts = margins_->fixed;
    for (std::size_t s = 0; s + 1 < rows_.offsets.size(); ++s) {
      const auto first = columns_.totals.begin() + columns_.offsets[s];
      const auto last = columns_.totals.begin() + columns_.offsets[s + 1];
      const std::int64_t sum = std::accumulate(first, last, std::int64_t{0});
      const std::int64_t free_cells =
          (last - first - 1) * (rows_.offsets[s + 1] - rows_.offsets[s] - 1);
      if (sum <= std::min(kCellCost * free_cells, kMostDealt)) {
        deal(s, stream, counts);
      } else {
        left_.assign(first, last);
        split(s, sum, stream, counts);
      }
      if (s % 1024 == 1023) worker.checkpoint();
    }
  }

 private:
  void deal(std::size_t s, Stream& stream, TableCounts& counts) {
    undealt_.clear();
    for (int j = columns_.offsets[s]; j < columns_.offsets[s + 1]; ++j) {
      undealt_.insert(undealt_.end(), columns_.totals[j], columns_.places[j]);
    }
    int left = static_cast<int>(undealt_.size());
    for (int i = rows_.offsets[s]; i < rows_.offsets[s + 1]; ++i) {
      std::int64_t* const row = counts.data() + rows_.places[i];
      for (std::int64_t n = rows_.totals[i]; n > 0; --n) {
        int& column = undealt_[draw_index(stream, left)];
        ++row[column];
        column = undealt_[--left];
      }
    }
  }

  void split(std::size_t s, std::int64_t sum, Stream& stream,
             TableCounts& counts) {
    const int* const places = columns_.places.data() + columns_.offsets[s];
    for (int i = rows_.offsets[s]; i < rows_.offsets[s + 1]; ++i) {
      std::int64_t wanted = rows_.totals[i];
      std::int64_t later = sum;
      sum -= wanted;
      for (std::size_t j = 0; wanted > 0; ++j) {
        later -= left_[j];
        const std::int64_t n =
            draw_hypergeometric(stream, left_[j], later, wanted);
        counts[rows_.places[i] + places[j]] += n;
        left_[j] -= n;
        wanted -= n;
      }
    }
  }

  std::shared_ptr<const FixedMargins> margins_;
  const Margin& rows_;
  const Margin& columns_;
  // The column of each move that is still to be dealt.
  std::vector<int> undealt_;
  // What is left of each column's total while a set is split.
  std::vector<std::int64_t> left_;
};

}  // namespace

TableDraw margin_draw(FixedMargins margins) {
  return MarginDraw(std::make_shared<const FixedMargins>(std::move(margins)));
}

}  // namespace ergodic
