#include "core/rearrange/label_permutation.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>

#include "core/rearrange/count_rows.h"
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
  // The segments in the groups before each, and then in all.
  std::vector<int> group_offsets{0};
  // By edge, over all segments.
  std::vector<std::int64_t> pooled;
  // The group with the most segments, whose counts are found by subtraction.
  int largest;
  std::optional<CountRows> rows;
};

SegmentCounts::SegmentCounts(const Runs& runs,
                             const std::vector<Segment>& segments,
                             const std::vector<int>& blocks, int group_count)
    : n_groups(group_count), pooled(runs.n_edges()) {
  std::vector<int> sorted(segments.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](int a, int b) { return blocks[a] < blocks[b]; });
  std::vector<Items> items;
  std::vector<int> sizes(n_groups);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Segment& segment = segments[sorted[i]];
    items.push_back({runs.edges.data() + segment.begin, segment.size});
    for (int at = segment.begin; at < segment.begin + segment.size; ++at) {
      ++pooled[runs.edges[at]];
    }
    groups.push_back(segment.group);
    ++sizes[segment.group];
    if (i + 1 == sorted.size() || blocks[sorted[i + 1]] != blocks[sorted[i]]) {
      block_offsets.push_back(static_cast<int>(i) + 1);
    }
  }
  largest = static_cast<int>(std::max_element(sizes.begin(), sizes.end()) -
                             sizes.begin());
  std::partial_sum(sizes.begin(), sizes.end(),
                   std::back_inserter(group_offsets));
  rows.emplace(items, runs.n_edges());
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
    // Each group keeps its size, so its members have the same places each time.
    next_ = segments.group_offsets;
    members_.resize(groups_.size() + 1);
    list_members();
    for (std::size_t group = 0; group < n_groups; ++group) {
      if (static_cast<int>(group) == largest) continue;
      const int begin = segments.group_offsets[group];
      segments.rows->add(
          {members_.data() + begin, segments.group_offsets[group + 1] - begin},
          counts.data() + group, n_groups);
    }
    for (std::size_t edge = 0; edge < segments.pooled.size(); ++edge) {
      std::int64_t* const column = counts.data() + edge * n_groups;
      column[largest] =
          segments.pooled[edge] -
          std::accumulate(column, column + n_groups, std::int64_t{0});
    }
  }

 private:
  void list_members() {
    const int size = static_cast<int>(groups_.size());
    if (segments_->n_groups > 2) {
      for (int i = 0; i < size; ++i) members_[next_[groups_[i]]++] = i;
      return;
    }
    // With two groups, each step of that loop would wait for the one before.
    const int other = 1 - segments_->largest;
    int* const list = members_.data() + next_[other];
    for (int i = 0, listed = 0; i < size; ++i) {
      list[listed] = i;
      listed += groups_[i] == other ? 1 : 0;
    }
  }

  std::shared_ptr<const SegmentCounts> segments_;
  std::vector<int> groups_;
  // The segments of one group after those of another, and a spare place.
  std::vector<int> members_;
  std::vector<int> next_;
};

}  // namespace

TableDraw permutation_draw(const Runs& runs,
                           const std::vector<Segment>& segments,
                           const std::vector<int>& blocks, int n_groups) {
  return LabelPermutation(
      std::make_shared<const SegmentCounts>(runs, segments, blocks, n_groups));
}

}  // namespace ergodic
