#include "core/rearrange/label_permutation.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/rearrange/without_replacement.h"

namespace ergodic {
namespace {

// The counts of each segment, sorted by block. All threads share them.
struct SegmentCounts {
  SegmentCounts(const Runs& runs, const std::vector<Segment>& segments,
                const std::vector<int>& blocks, int group_count);

  std::size_t n_groups;
  // Block b owns the segments from block_offsets[b] up to block_offsets[b + 1].
  std::vector<int> block_offsets{0};
  // By segment.
  std::vector<int> groups;
  // Segment i owns the entries from offsets[i] up to offsets[i + 1].
  std::vector<int> offsets{0};
  // By entry: an edge, and how often the segment takes it.
  std::vector<int> edges;
  std::vector<int> counts;
  // By edge, over all segments.
  std::vector<std::int64_t> pooled;
  // The group with the most entries, whose counts are found by subtraction.
  int largest;
};

SegmentCounts::SegmentCounts(const Runs& runs,
                             const std::vector<Segment>& segments,
                             const std::vector<int>& blocks, int group_count)
    : n_groups(group_count), pooled(runs.n_edges()) {
  std::vector<int> sorted(segments.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](int a, int b) { return blocks[a] < blocks[b]; });
  std::vector<int> entry_of_edge(runs.n_edges(), -1);
  std::vector<std::int64_t> entries(n_groups);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Segment& segment = segments[sorted[i]];
    for (int at = segment.begin; at < segment.begin + segment.size; ++at) {
      const int edge = runs.edges[at];
      if (entry_of_edge[edge] < offsets.back()) {
        entry_of_edge[edge] = static_cast<int>(edges.size());
        edges.push_back(edge);
        counts.push_back(0);
        ++entries[segment.group];
      }
      ++counts[entry_of_edge[edge]];
      ++pooled[edge];
    }
    groups.push_back(segment.group);
    offsets.push_back(static_cast<int>(edges.size()));
    if (i + 1 == sorted.size() || blocks[sorted[i + 1]] != blocks[sorted[i]]) {
      block_offsets.push_back(static_cast<int>(i) + 1);
    }
  }
  largest = static_cast<int>(std::max_element(entries.begin(), entries.end()) -
                             entries.begin());
}

class LabelPermutation {
 public:
  explicit LabelPermutation(std::shared_ptr<const SegmentCounts> segments)
      : segments_(std::move(segments)) {}

  void operator()(Stream& stream, TableCounts& counts, const Worker&) {
    const SegmentCounts& segments = *segments_;
    const std::size_t n_groups = segments.n_groups;
    const int largest = segments.largest;
    groups_ = segments.groups;
    for (std::size_t b = 0; b + 1 < segments.block_offsets.size(); ++b) {
      const int begin = segments.block_offsets[b];
      const int size = segments.block_offsets[b + 1] - begin;
      shuffle_front(stream, groups_.data() + begin, size, size - 1);
    }
    // Listing them first spares the main loop a branch it cannot predict.
    counted_.resize(groups_.size() + 1);
    std::size_t n_counted = 0;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      counted_[n_counted] = static_cast<int>(i);
      n_counted += groups_[i] != largest ? 1 : 0;
    }
    for (std::size_t k = 0; k < n_counted; ++k) {
      const int i = counted_[k];
      std::int64_t* const row = counts.data() + groups_[i];
      for (int at = segments.offsets[i]; at < segments.offsets[i + 1]; ++at) {
        row[segments.edges[at] * n_groups] += segments.counts[at];
      }
    }
    for (std::size_t edge = 0; edge < segments.pooled.size(); ++edge) {
      std::int64_t* const column = counts.data() + edge * n_groups;
      column[largest] =
          segments.pooled[edge] -
          std::accumulate(column, column + n_groups, std::int64_t{0});
    }
  }

 private:
  std::shared_ptr<const SegmentCounts> segments_;
  std::vector<int> groups_;
  // The segments outside the largest group.
  std::vector<int> counted_;
};

}  // namespace

TableDraw permutation_draw(const Runs& runs,
                           const std::vector<Segment>& segments,
                           const std::vector<int>& blocks, int n_groups) {
  return LabelPermutation(
      std::make_shared<const SegmentCounts>(runs, segments, blocks, n_groups));
}

}  // namespace ergodic
