// Sequential tests of a stream of moves against a reference.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/monitor/e_process.h"
#include "core/monitor/tilted_process.h"

namespace ergodic {

struct MonitorSettings {
  // A test of the reference from the start, with a chance `alpha` of ever
  // raising a false alarm.
  static MonitorSettings for_level(double alpha);
  // A change detector whose mean time to a false alarm is `run_length` or more.
  // Each of its e-processes keeps `process_size` numbers.
  static MonitorSettings for_run_length(std::size_t process_size,
                                        double run_length);

  double threshold = 20;
  // A change detector starts an e-process every `spacing` moves, and keeps two
  // at each of `scales` lifetimes. With no scales there is one, for ever.
  std::int64_t spacing = 1;
  int scales = 0;

  int n_processes() const { return scales == 0 ? 1 : 2 * scales; }
};

// All that a monitor remembers. Its size does not depend on the stream.
struct MonitorState {
  std::int64_t moves = 0;
  // The move that raised the alarm, from 1, or 0.
  std::int64_t alarm_time = 0;
  // The memory of each e-process in turn.
  std::vector<double> processes;
  // By e-process: its weight in the evidence, and the moves made before it
  // began.
  std::vector<double> weights;
  std::vector<double> starts;
  // By state: the moves out of it that the reference forbids.
  std::vector<double> forbidden;
  // The log evidence after each multiple of trace_stride(moves).
  std::vector<double> trace;
};

constexpr std::int64_t kTraceSize = 512;

// The least power of two that leaves fewer than kTraceSize points.
std::int64_t trace_stride(std::int64_t moves);

// With one e-process, the chance under the reference of ever reaching the
// threshold is at most its inverse (Ville's inequality).
//
// The detector is Shiryaev and Roberts' sum, thinned. Each new e-process gets
// the weight `spacing`, and one that retires hands its weighted evidence to
// another. So the sum, less the weights handed out, is a martingale, and the
// mean time to an alarm is at least threshold - spacing. A detector stops at
// its alarm.
template <typename Process>
class Monitor {
 public:
  using Reference = typename Process::Reference;

  // The state before any move.
  static MonitorState fresh(const Reference& reference,
                            const MonitorSettings& settings);

  // `reference` and `state` must outlive the monitor, and fit each other.
  Monitor(const Reference& reference, const MonitorSettings& settings,
          MonitorState& state);

  // Returns whether this move raised the alarm.
  bool observe(const typename Process::Move& move);

  double log_evidence() const;

  // The e-process with the most evidence. Its start is the likeliest time of a
  // change.
  int leader() const;
  const Process& process(int index) const { return processes_[index]; }

 private:
  bool is_detector() const { return settings_.scales > 0; }
  void start_process();
  void record();

  MonitorSettings settings_;
  MonitorState& state_;
  std::vector<Process> processes_;
  std::int64_t stride_;
  bool refuted_;
};

extern template class Monitor<EProcess>;
extern template class Monitor<TiltedProcess>;

// The monitor of a plain chain, which takes moves by their states.
class ChainMonitor : public Monitor<EProcess> {
 public:
  ChainMonitor(const SparseRows& reference, const MonitorSettings& settings,
               MonitorState& state);

  bool observe(int from, int to);

 private:
  const SparseRows& reference_;
  std::vector<double> odds_;
};

}  // namespace ergodic
