#include "core/model/simulate.h"

#include <algorithm>

#include "core/chain/row_sampler.h"

namespace ergodic {
namespace {

// The steps between two looks for an interrupt, and the least size of a task.
constexpr std::int64_t kStretch = 1 << 16;

// Fills codes[at] up to codes[end]. The path's first states spell `history`.
void walk(const Model& model, const RowSampler& rows, int history,
          Stream stream, std::int64_t at, std::int64_t end, int* codes,
          const Worker& worker) {
  for (int place = model.n_histories(); at < end;) {
    place /= model.n_states();
    codes[at++] = history / place % model.n_states() + 1;
    if (place == 1) break;
  }
  while (at < end) {
    const std::int64_t stop = std::min(at + kStretch, end);
    if (model.is_plain()) {
      for (; at < stop; ++at) {
        history = rows.draw(history, stream).to;
        codes[at] = history + 1;
      }
    }
    for (; at < stop; ++at) {
      const int to = rows.draw(history, stream).to;
      history = model.after(history, to);
      codes[at] = to + 1;
    }
    if (at < end) worker.checkpoint();
  }
}

}  // namespace

void simulate_paths(const Model& model, const std::vector<int>& starts,
                    const std::vector<std::int64_t>& lengths, std::uint64_t key,
                    const Execution& execution, int* codes) {
  const RowSampler rows(model.rows());
  // A task is a run of paths that together fill a stretch.
  std::vector<std::size_t> first_path;
  std::vector<std::int64_t> first_code;
  std::int64_t total = 0;
  for (std::size_t path = 0; path < starts.size(); ++path) {
    if (path == 0 || total - first_code.back() >= kStretch) {
      first_path.push_back(path);
      first_code.push_back(total);
    }
    total += lengths[path];
  }
  first_path.push_back(starts.size());

  parallel_for(first_code.size(), execution,
               [&](std::size_t task, const Worker& worker) {
                 std::int64_t at = first_code[task];
                 for (std::size_t path = first_path[task];
                      path < first_path[task + 1]; at += lengths[path++]) {
                   walk(model, rows, starts[path], Stream(key, path), at,
                        at + lengths[path], codes, worker);
                 }
               });
}

}  // namespace ergodic
