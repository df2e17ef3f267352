// Many short parallel phases on one set of threads. Starting threads for each
// would take longer than the phase.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "core/support/parallel.h"

namespace ergodic::somcot {

// A thread's scratch table of `size` entries, and then a page that is not used.
// Without it, the processor reads ahead into the table of another thread, and
// keeps taking it out of that thread's cache.
template <typename Entry>
std::vector<Entry> scratch_table(std::size_t size) {
  return std::vector<Entry>(size + 4096 / sizeof(Entry));
}

// For each of `n_phases` in turn, runs task(part, worker) for all `n_parts` in
// parallel, and then finish(phase) on one thread. If that gives false, the
// later phases are skipped.
//
// Each thread keeps to one range of the parts, whose memory then stays in its
// cache: moving a part to another core can cost more than running it. Every
// second phase goes backwards, and so begins with what was used last. A thread
// that is done takes any range that nobody has begun, so it waits only for
// threads that are running.
template <typename Task, typename Finish>
void in_lockstep(std::int64_t n_phases, int n_parts, const Execution& execution,
                 const Task& task, const Finish& finish) {
  const int n_ranges = std::clamp(execution.threads, 1, n_parts);
  std::atomic<std::int64_t> open_phase{0};
  std::atomic<int> ranges_done{0};
  // By range, the first phase in which no thread has taken it.
  std::vector<std::atomic<std::int64_t>> next_phases(n_ranges);
  const auto take = [&](int range, std::int64_t phase, const Worker& worker) {
    std::int64_t expected = phase;
    if (!next_phases[range].compare_exchange_strong(expected, phase + 1))
      return;
    const int first = range * n_parts / n_ranges;
    const int end = (range + 1) * n_parts / n_ranges;
    for (int part = first; part < end; ++part) {
      task(phase % 2 == 0 ? first + end - 1 - part : part, worker);
    }
    if (++ranges_done < n_ranges) return;
    ranges_done = 0;
    open_phase = finish(phase) ? phase + 1 : n_phases;
  };
  parallel_for(n_ranges, execution, [&](std::size_t own, const Worker& worker) {
    for (std::int64_t phase = 0; phase < n_phases; phase = open_phase) {
      for (int turn = 0; turn < n_ranges; ++turn) {
        take((static_cast<int>(own) + turn) % n_ranges, phase, worker);
      }
      while (open_phase == phase) {
        worker.checkpoint();
        std::this_thread::yield();
      }
    }
  });
}

}  // namespace ergodic::somcot
