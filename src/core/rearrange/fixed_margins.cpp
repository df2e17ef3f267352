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
constexpr std::int64_t kCellCost = 40;
// Dealing takes memory for each move, so larger sets are always split.
constexpr std::int64_t kMostDealt = 1 << 24;

// The margins, with what every replicate would work out again.
struct Sets : FixedMargins {
  explicit Sets(FixedMargins margins) : FixedMargins(std::move(margins)) {
    for (std::size_t s = 0; s + 1 < rows.offsets.size(); ++s) {
      const int first = columns.offsets[s];
      const int last = columns.offsets[s + 1];
      const std::int64_t sum =
          std::accumulate(columns.totals.begin() + first,
                          columns.totals.begin() + last, std::int64_t{0});
      const std::int64_t free_cells =
          std::int64_t{last - first - 1} *
          (rows.offsets[s + 1] - rows.offsets[s] - 1);
      sums.push_back(sum);
      dealt.push_back(sum <= std::min(kCellCost * free_cells, kMostDealt));
      for (int j = first; dealt.back() && j < last; ++j) {
        decks.insert(decks.end(), columns.totals[j], columns.places[j]);
      }
    }
  }

  std::vector<std::int64_t> sums;
  std::vector<bool> dealt;
  // The column of each move, of each set that is dealt.
  std::vector<int> decks;
};

class MarginDraw {
 public:
  explicit MarginDraw(std::shared_ptr<const Sets> sets)
      : sets_(std::move(sets)), rows_(sets_->rows), columns_(sets_->columns) {}

  void operator()(Stream& stream, TableCounts& counts, const Worker& worker) {
    counts = sets_->fixed;
    auto deck = sets_->decks.begin();
    for (std::size_t s = 0; s < sets_->sums.size(); ++s) {
      const std::int64_t sum = sets_->sums[s];
      if (!sets_->dealt[s]) {
        left_.assign(columns_.totals.begin() + columns_.offsets[s],
                     columns_.totals.begin() + columns_.offsets[s + 1]);
        split(s, sum, stream, counts);
      } else {
        undealt_.assign(deck, deck + sum);
        deck += sum;
        deal(s, stream, counts);
      }
      if (s % 1024 == 1023) worker.checkpoint();
    }
  }

 private:
  // One loop over all the moves has no short inner loops, whose ends are hard
  // to predict.
  void deal(std::size_t s, Stream& stream, TableCounts& counts) {
    const int size = static_cast<int>(undealt_.size());
    shuffle_all(stream, undealt_.data(), size);
    starts_.assign(size, 0);
    for (int i = rows_.offsets[s], at = 0, last = 0; at < size; ++i) {
      starts_[at] = rows_.places[i] - std::exchange(last, rows_.places[i]);
      at += static_cast<int>(rows_.totals[i]);
    }
    std::int64_t* row = counts.data();
    for (int at = 0; at < size; ++at) {
      row += starts_[at];
      ++row[undealt_[at]];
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

  std::shared_ptr<const Sets> sets_;
  const Margin& rows_;
  const Margin& columns_;
  // The column of each move that is still to be dealt.
  std::vector<int> undealt_;
  // Where a row begins among them, how far its place is from the last row's.
  std::vector<int> starts_;
  // What is left of each column's total while a set is split.
  std::vector<std::int64_t> left_;
};

}  // namespace

TableDraw margin_draw(FixedMargins margins) {
  return MarginDraw(std::make_shared<const Sets>(std::move(margins)));
}

}  // namespace ergodic
