// Many short parallel phases on one set of threads. Starting threads for each
// would take longer than the phase.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <thread>

#include "core/support/parallel.h"

namespace ergodic::somcot {

// For each of `n_phases` in turn, runs task(part, worker) for all `n_parts` in
// parallel, and then finish(phase) on one thread. If that gives false, the
// later phases are skipped.
//
// parallel_for() hands out tasks in order. So a task that waits for an earlier
// phase waits only for tasks that are running, whatever the number of threads.
template <typename Task, typename Finish>
void in_lockstep(std::int64_t n_phases, int n_parts, const Execution& execution,
                 const Task& task, const Finish& finish) {
  std::atomic<std::int64_t> open_phase{0};
  std::atomic<int> parts_done{0};
  const auto run = [&](std::size_t index, const Worker& worker) {
    const auto phase = static_cast<std::int64_t>(index / n_parts);
    while (open_phase < phase) {
      worker.checkpoint();
      std::this_thread::yield();
    }
    if (open_phase > phase) return;
    task(static_cast<int>(index % n_parts), worker);
    if (++parts_done < n_parts) return;
    parts_done = 0;
    open_phase = finish(phase) ? phase + 1 : n_phases;
  };
  parallel_for(n_phases * n_parts,
               {std::min(execution.threads, n_parts), execution.poll}, run);
}

}  // namespace ergodic::somcot
