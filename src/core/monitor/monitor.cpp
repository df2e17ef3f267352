#include "core/monitor/monitor.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ergodic {

MonitorSettings MonitorSettings::for_level(double alpha) {
  return {1 / alpha, 1, 0};
}

MonitorSettings MonitorSettings::for_run_length(std::size_t process_size,
                                                double run_length) {
  // Starting an e-process clears its memory, so starts are at least 50 moves
  // apart, and further for a large reference. Yet twenty must fit in a run.
  const double size = static_cast<double>(process_size);
  const double spacing =
      std::ceil(std::min(run_length / 20, std::max(50.0, size / 200)));
  // The oldest e-process outlasts the run length, within a limit on their cost.
  const double scales =
      std::clamp(std::ceil(std::log2(run_length / spacing)), 3.0, 10.0);
  return {run_length + spacing, static_cast<std::int64_t>(spacing),
          static_cast<int>(scales)};
}

std::int64_t trace_stride(std::int64_t moves) {
  std::int64_t stride = 1;
  while (moves / stride >= kTraceSize) stride *= 2;
  return stride;
}

template <typename Process>
MonitorState Monitor<Process>::fresh(const Reference& reference,
                                     const MonitorSettings& settings) {
  MonitorState state;
  const std::size_t size = Process::size(reference);
  state.processes.resize(size * settings.n_processes());
  for (int i = 0; i < settings.n_processes(); ++i) {
    Process(reference, state.processes.data() + size * i).reset();
  }
  state.weights.assign(settings.n_processes(), settings.scales == 0 ? 1 : 0);
  state.starts.assign(settings.n_processes(), 0);
  state.forbidden.assign(reference.n_states(), 0);
  return state;
}

template <typename Process>
Monitor<Process>::Monitor(const Reference& reference,
                          const MonitorSettings& settings, MonitorState& state)
    : settings_(settings),
      state_(state),
      stride_(trace_stride(state.moves)),
      refuted_(std::any_of(state.forbidden.begin(), state.forbidden.end(),
                           [](double n) { return n > 0; })) {
  for (int i = 0; i < settings.n_processes(); ++i) {
    processes_.emplace_back(
        reference, state.processes.data() + Process::size(reference) * i);
  }
}

template <typename Process>
bool Monitor<Process>::observe(const typename Process::Move& move) {
  const bool alarmed = state_.alarm_time > 0;
  if (is_detector()) {
    if (alarmed) return false;
    if (state_.moves % settings_.spacing == 0) start_process();
  }
  double evidence = 0;
  if (move.cell < 0) {
    ++state_.forbidden[move.from];
    refuted_ = true;
  } else {
    for (std::size_t i = 0; i < processes_.size(); ++i) {
      if (state_.weights[i] == 0) continue;
      processes_[i].observe(move);
      evidence += state_.weights[i] * processes_[i].rough_evidence();
    }
  }
  if ((++state_.moves & (stride_ - 1)) == 0) record();
  if (alarmed || !(refuted_ || evidence >= settings_.threshold) ||
      log_evidence() < std::log(settings_.threshold)) {
    return false;
  }
  state_.alarm_time = state_.moves;
  return true;
}

// Start number k goes to the scale given by the trailing zeros of k, whose two
// processes take turns. So the gaps between the living processes double with
// age.
template <typename Process>
void Monitor<Process>::start_process() {
  std::int64_t turn = state_.moves / settings_.spacing;
  int scale = 0;
  for (; scale + 1 < settings_.scales && turn % 2 == 0; turn /= 2) ++scale;
  if (scale + 1 < settings_.scales) turn /= 2;
  const int slot = 2 * scale + static_cast<int>(turn % 2);

  // The next older process is the nearest substitute for the one that retires,
  // unless it has so little evidence that rounding would count.
  int heir = -1;
  for (int i = 0; i < settings_.n_processes(); ++i) {
    if (state_.weights[i] > 0 && state_.starts[i] < state_.starts[slot] &&
        (heir < 0 || state_.starts[i] > state_.starts[heir])) {
      heir = i;
    }
  }
  double evidence =
      state_.weights[slot] * std::max(processes_[slot].rough_evidence(), 0.0);
  if (heir >= 0 && processes_[heir].rough_evidence() > 1e-4) {
    state_.weights[heir] += evidence / processes_[heir].rough_evidence();
    evidence = 0;
  }
  processes_[slot].reset();
  state_.weights[slot] = evidence + static_cast<double>(settings_.spacing);
  state_.starts[slot] = static_cast<double>(state_.moves);
}

template <typename Process>
void Monitor<Process>::record() {
  if (!is_detector()) processes_[0].refresh();
  std::vector<double>& trace = state_.trace;
  trace.push_back(log_evidence());
  if (static_cast<std::int64_t>(trace.size()) < kTraceSize) return;
  for (std::size_t i = 1; i < trace.size(); i += 2) trace[i / 2] = trace[i];
  trace.resize(trace.size() / 2);
  stride_ *= 2;
}

template <typename Process>
double Monitor<Process>::log_evidence() const {
  if (refuted_) return std::numeric_limits<double>::infinity();
  if (!is_detector()) return processes_[0].log_evidence();
  // A detector stops before its running sums could grow large.
  double evidence = 0;
  for (std::size_t i = 0; i < processes_.size(); ++i) {
    evidence +=
        state_.weights[i] * std::max(processes_[i].rough_evidence(), 0.0);
  }
  return std::log(evidence);
}

template <typename Process>
int Monitor<Process>::leader() const {
  int best = 0;
  for (int i = 1; i < settings_.n_processes(); ++i) {
    if (state_.weights[i] > 0 &&
        (state_.weights[best] == 0 ||
         processes_[i].rough_evidence() > processes_[best].rough_evidence())) {
      best = i;
    }
  }
  return best;
}

template class Monitor<EProcess>;
template class Monitor<TiltedProcess>;

ChainMonitor::ChainMonitor(const SparseRows& reference,
                           const MonitorSettings& settings, MonitorState& state)
    : Monitor(reference, settings, state), reference_(reference) {
  // Capping the odds only lowers the evidence, and rules out overflow.
  for (const double chance : reference.values) {
    odds_.push_back(1 / std::max(chance, 1e-100));
  }
}

bool ChainMonitor::observe(int from, int to) {
  const int cell = reference_.size(from) == reference_.n_states()
                       ? reference_.begin(from) + to
                       : reference_.find(from, to);
  return Monitor::observe({from, cell, cell < 0 ? 0 : odds_[cell]});
}

}  // namespace ergodic
