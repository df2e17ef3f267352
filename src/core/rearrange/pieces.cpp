#include "core/rearrange/pieces.h"

#include <algorithm>
#include <numeric>

#include "core/rearrange/urn.h"

namespace ergodic {
namespace {

class PieceDraw {
 public:
  PieceDraw(const Pieces& pieces, int n_edges)
      : pieces_(pieces), pooled_(n_edges) {
    std::vector<std::int64_t> entries(pieces.n_groups);
    for (std::size_t i = 0; i < pieces.groups.size(); ++i) {
      entries[pieces.groups[i]] += pieces.offsets[i + 1] - pieces.offsets[i];
    }
    largest_ = static_cast<int>(
        std::max_element(entries.begin(), entries.end()) - entries.begin());
    for (std::size_t at = 0; at < pieces.edges.size(); ++at) {
      pooled_[pieces.edges[at]] += pieces.counts[at];
    }
  }

  void operator()(Stream& stream, TableCounts& counts, const Worker&) {
    const std::size_t n_groups = pieces_.n_groups;
    groups_ = pieces_.groups;
    for (std::size_t s = 0; s + 1 < pieces_.strata.size(); ++s) {
      const int size = pieces_.strata[s + 1] - pieces_.strata[s];
      shuffle_front(stream, groups_.data() + pieces_.strata[s], size, size - 1);
    }
    // Listing the pieces first spares the main loop a branch it cannot predict.
    moved_.resize(groups_.size() + 1);
    std::size_t n_moved = 0;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      moved_[n_moved] = static_cast<int>(i);
      n_moved += groups_[i] != largest_ ? 1 : 0;
    }
    for (std::size_t k = 0; k < n_moved; ++k) {
      const int i = moved_[k];
      std::int64_t* const row = counts.data() + groups_[i];
      for (int at = pieces_.offsets[i]; at < pieces_.offsets[i + 1]; ++at) {
        row[pieces_.edges[at] * n_groups] += pieces_.counts[at];
      }
    }
    for (std::size_t edge = 0; edge < pooled_.size(); ++edge) {
      std::int64_t* const column = counts.data() + edge * n_groups;
      column[largest_] =
          pooled_[edge] -
          std::accumulate(column, column + n_groups, std::int64_t{0});
    }
  }

 private:
  const Pieces& pieces_;
  std::vector<std::int64_t> pooled_;
  int largest_;
  std::vector<int> groups_;
  std::vector<int> moved_;
};

}  // namespace

TableDraw piece_draw(const Pieces& pieces, int n_edges) {
  return PieceDraw(pieces, n_edges);
}

}  // namespace ergodic
