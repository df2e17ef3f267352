#include "core/rearrange/segment_swap.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/rearrange/without_replacement.h"

namespace ergodic {
namespace {

// The chance that two windows meet anew at a given step. It depends on pooled
// counts alone, so the data and every replicate would choose the same sweeps.
double meeting_rate(const Runs& runs) {
  std::vector<double> visits(runs.n_nodes);
  std::vector<double> uses(runs.from.size());
  for (const int edge : runs.edges) {
    ++visits[runs.to[edge]];
    ++uses[edge];
  }
  const auto squares = [](const std::vector<double>& x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  };
  const double size = runs.size();
  return std::max(squares(visits) - squares(uses), 1.0) / (size * size);
}

class SegmentSwap {
 public:
  SegmentSwap(const Runs& runs, const TableLayout& layout)
      : runs_(runs), layout_(layout), centre_(runs.edges), ends_(runs.size()) {
    for (int run = 1; run <= runs.n_runs(); ++run) {
      ends_[runs.offsets[run] - 1] = 1;
    }
    const double size = runs.size();
    const double rate = meeting_rate(runs);
    // Wide enough for two windows to meet about 32 times, if the data allow.
    widest_ = static_cast<int>(std::clamp(32 / rate, size / 16, size / 2));
    // About the share of a window that lies between its first and last meeting.
    const double meetings =
        rate * std::min(0.75 * widest_, 0.5 * size / runs.n_runs());
    const double covered =
        meetings * meetings / (meetings * meetings + 2 * meetings + 6);
    // Enough to cover each move six times, within a limit on the work.
    sweeps_ = static_cast<int>(std::min(std::ceil(6 / std::max(covered, 1e-3)),
                                        std::clamp(1e5 / size, 12.0, 60.0)));
  }

  void move_centre(Stream& stream, const Worker& worker) {
    rearrange(stream, worker);
    centre_.swap(edges_);
  }

  void operator()(Stream& stream, TableCounts& counts, const Worker& worker) {
    rearrange(stream, worker);
    layout_.add(runs_, edges_, counts);
  }

 private:
  void rearrange(Stream& stream, const Worker& worker) {
    edges_ = centre_;
    for (int i = 0; i < sweeps_ && widest_ >= 2; ++i) {
      sweep(stream);
      if (runs_.size() > 100000) worker.checkpoint();
    }
  }

  // The windows tile all the moves as one ring, from a random origin.
  void sweep(Stream& stream) {
    const int size = runs_.size();
    const int width = widest_ - draw_index(stream, widest_ / 2 + 1);
    const int n_windows = size / width;
    const std::int64_t origin = draw_index(stream, size);
    windows_.resize(n_windows);
    for (int i = 0; i < n_windows; ++i) {
      windows_[i] = static_cast<int>((origin + std::int64_t{i} * width) % size);
    }
    shuffle_front(stream, windows_.data(), n_windows, n_windows - 1);
    for (int i = 0; i + 1 < n_windows; i += 2) {
      int a = windows_[i];
      int b = windows_[i + 1];
      for (int left = width; left > 0;) {
        const int part = std::min({left, size - a, size - b});
        cross(a, b, part, stream);
        a = (a + part) % size;
        b = (b + part) % size;
        left -= part;
      }
    }
  }

  // Goes along two windows, and may swap each segment between two meetings.
  void cross(int first_a, int first_b, int width, Stream& stream) {
    int* const a = edges_.data() + first_a;
    int* const b = edges_.data() + first_b;
    const char* const ends_a = ends_.data() + first_a;
    const char* const ends_b = ends_.data() + first_b;
    const int* const from = runs_.from.data();
    const int* const to = runs_.to.data();
    for (int i = 0; i < width; ++i) {
      if (from[a[i]] != from[b[i]] || a[i] == b[i]) continue;
      const int parted = i;
      while (to[a[i]] != to[b[i]] && (ends_a[i] | ends_b[i]) == 0 &&
             i + 1 < width) {
        ++i;
      }
      if (to[a[i]] == to[b[i]] && (stream.bits() >> 63) != 0) {
        std::swap_ranges(a + parted, a + i + 1, b + parted);
      }
    }
  }

  const Runs& runs_;
  const TableLayout& layout_;
  // The rearrangement from which every replicate sets out.
  std::vector<int> centre_;
  // Is this position the last of its run?
  std::vector<char> ends_;
  int widest_;
  int sweeps_;
  std::vector<int> edges_;
  std::vector<int> windows_;
};

}  // namespace

TableDraw swap_draw(const Runs& runs, const TableLayout& layout,
                    std::uint64_t key, const Worker& worker) {
  SegmentSwap draw(runs, layout);
  Stream first(key, 0);
  draw.move_centre(first, worker);
  return draw;
}

}  // namespace ergodic
