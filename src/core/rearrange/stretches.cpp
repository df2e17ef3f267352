#include "core/rearrange/stretches.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/rearrange/urn.h"

namespace ergodic {
namespace {

// The chance that two windows meet anew at a given step. It depends on pooled
// counts alone, so the data and every replicate would choose the same sweeps.
double meeting_rate(const Tape& tape) {
  std::vector<double> visits(tape.n_nodes);
  std::vector<double> uses(tape.tails.size());
  for (const int edge : tape.edges) {
    ++visits[tape.heads[edge]];
    ++uses[edge];
  }
  const auto squares = [](const std::vector<double>& x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  };
  const double size = tape.size();
  return std::max(squares(visits) - squares(uses), 1.0) / (size * size);
}

class StretchDraw {
 public:
  StretchDraw(const Tape& tape, const Tally& tally)
      : tape_(tape), tally_(tally), centre_(tape.edges), ends_(tape.size()) {
    for (int run = 1; run <= tape.n_runs(); ++run) {
      ends_[tape.offsets[run] - 1] = 1;
    }
    const double size = tape.size();
    const double rate = meeting_rate(tape);
    widest_ = static_cast<int>(std::clamp(32 / rate, size / 16, size / 2));
    // About the share of a window that lies between its first and last meeting.
    const double meetings =
        rate * std::min(0.75 * widest_, 0.5 * size / tape.n_runs());
    const double covered =
        meetings * meetings / (meetings * meetings + 2 * meetings + 6);
    sweeps_ = static_cast<int>(std::min(std::ceil(6 / std::max(covered, 1e-3)),
                                        std::clamp(1e5 / size, 12.0, 60.0)));
  }

  void move_centre(Stream& stream, const Worker& worker) {
    rearrange(stream, worker);
    centre_.swap(edges_);
  }

  void operator()(Stream& stream, TableCounts& counts, const Worker& worker) {
    rearrange(stream, worker);
    tally_.add(tape_, edges_, counts);
  }

 private:
  void rearrange(Stream& stream, const Worker& worker) {
    edges_ = centre_;
    for (int i = 0; i < sweeps_ && widest_ >= 2; ++i) {
      sweep(stream);
      if (tape_.size() > 100000) worker.checkpoint();
    }
  }

  // The windows tile the tape as a ring, from a random origin.
  void sweep(Stream& stream) {
    const int size = tape_.size();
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

  void cross(int first_a, int first_b, int width, Stream& stream) {
    int* const a = edges_.data() + first_a;
    int* const b = edges_.data() + first_b;
    const char* const ends_a = ends_.data() + first_a;
    const char* const ends_b = ends_.data() + first_b;
    const int* const tails = tape_.tails.data();
    const int* const heads = tape_.heads.data();
    for (int i = 0; i < width; ++i) {
      if (tails[a[i]] != tails[b[i]] || a[i] == b[i]) continue;
      const int parted = i;
      while (heads[a[i]] != heads[b[i]] && (ends_a[i] | ends_b[i]) == 0 &&
             i + 1 < width) {
        ++i;
      }
      if (heads[a[i]] == heads[b[i]] && (stream.bits() >> 63) != 0) {
        std::swap_ranges(a + parted, a + i + 1, b + parted);
      }
    }
  }

  const Tape& tape_;
  const Tally& tally_;
  std::vector<int> centre_;
  // Is this position the last of its run?
  std::vector<char> ends_;
  int widest_;
  int sweeps_;
  std::vector<int> edges_;
  std::vector<int> windows_;
};

}  // namespace

TableDraw stretch_draw(const Tape& tape, const Tally& tally, std::uint64_t key,
                       const Worker& worker) {
  StretchDraw draw(tape, tally);
  Stream first(key, 0);
  draw.move_centre(first, worker);
  return draw;
}

}  // namespace ergodic
