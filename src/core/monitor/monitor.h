// Sequential tests of a stream of moves against a reference chain.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/monitor/wager.h"

namespace ergodic {

struct MonitorSettings {
  double threshold = 20;
  // A change detector starts a wager every `spacing` moves, and keeps two at
  // each of `scales` lifetimes. With no scales there is one wager, for ever.
  std::int64_t spacing = 1;
  int scales = 0;

  int n_wagers() const { return scales == 0 ? 1 : 2 * scales; }
};

// All that a monitor remembers. Its size does not depend on the stream.
struct MonitorState {
  std::int64_t moves = 0;
  // The move that raised the alarm, from 1, or 0.
  std::int64_t alarm_time = 0;
  // The memory of each wager in turn.
  std::vector<double> wagers;
  // By wager: what was staked on it, and the moves made before it began.
  std::vector<double> stakes;
  std::vector<double> births;
  // By state: the moves out of it that the reference forbids.
  std::vector<double> forbidden;
  // The log evidence after each multiple of trace_stride(moves).
  std::vector<double> trace;
};

constexpr std::int64_t kTraceSize = 512;

// The least power of two that leaves fewer than kTraceSize points.
std::int64_t trace_stride(std::int64_t moves);

// With one wager, the chance under the reference of ever reaching the threshold
// is at most its inverse (Ville's inequality).
//
// The detector is Shiryaev and Roberts' sum, thinned. Each new wager is staked
// `spacing`, and one that retires hands its wealth to another. So the wealth,
// less the stakes, is a martingale, and the mean time to an alarm is at least
// threshold - spacing. A detector stops at its alarm.
class Monitor {
 public:
  // The state before any move.
  static MonitorState fresh(const SparseRows& reference,
                            const MonitorSettings& settings);

  // `reference` and `state` must outlive the monitor, and fit each other.
  Monitor(const SparseRows& reference, const MonitorSettings& settings,
          MonitorState& state);

  // Returns whether this move raised the alarm.
  bool observe(int from, int to);

  double log_evidence() const;

  // The wager that has won most. Its birth is the likeliest time of a change.
  int leader() const;
  const Wager& wager(int index) const { return wagers_[index]; }

 private:
  bool is_detector() const { return settings_.scales > 0; }
  void start_wager();
  void record();

  const SparseRows& reference_;
  MonitorSettings settings_;
  MonitorState& state_;
  std::vector<Wager> wagers_;
  std::vector<double> odds_;
  std::int64_t stride_;
  bool refuted_;
};

}  // namespace ergodic
