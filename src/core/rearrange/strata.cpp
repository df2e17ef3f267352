#include "core/rearrange/strata.h"

#include <algorithm>
#include <numeric>

#include "core/rearrange/urn.h"

namespace ergodic {
namespace {

// A hypergeometric draw, in units of one card dealt.
constexpr std::int64_t kCellCost = 60;
constexpr std::int64_t kMostCards = 1 << 24;

class StrataDraw {
 public:
  explicit StrataDraw(const Strata& strata)
      : rows_(strata.rows), columns_(strata.columns), fixed_(strata.fixed) {}

  void operator()(Stream& stream, TableCounts& counts, const Worker& worker) {
    counts = fixed_;
    for (std::size_t s = 0; s + 1 < rows_.offsets.size(); ++s) {
      const auto first = columns_.totals.begin() + columns_.offsets[s];
      const auto last = columns_.totals.begin() + columns_.offsets[s + 1];
      const std::int64_t sum = std::accumulate(first, last, std::int64_t{0});
      const std::int64_t free_cells =
          (last - first - 1) * (rows_.offsets[s + 1] - rows_.offsets[s] - 1);
      if (sum <= std::min(kCellCost * free_cells, kMostCards)) {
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
    cards_.clear();
    for (int j = columns_.offsets[s]; j < columns_.offsets[s + 1]; ++j) {
      cards_.insert(cards_.end(), columns_.totals[j], columns_.places[j]);
    }
    int left = static_cast<int>(cards_.size());
    for (int i = rows_.offsets[s]; i < rows_.offsets[s + 1]; ++i) {
      std::int64_t* const row = counts.data() + rows_.places[i];
      for (std::int64_t n = rows_.totals[i]; n > 0; --n) {
        int& card = cards_[draw_index(stream, left)];
        ++row[card];
        card = cards_[--left];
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

  const Margins& rows_;
  const Margins& columns_;
  const TableCounts& fixed_;
  std::vector<int> cards_;
  std::vector<std::int64_t> left_;
};

}  // namespace

TableDraw strata_draw(const Strata& strata) { return StrataDraw(strata); }

}  // namespace ergodic
