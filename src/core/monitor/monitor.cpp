#include "core/monitor/monitor.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ergodic {

std::int64_t trace_stride(std::int64_t moves) {
  std::int64_t stride = 1;
  while (moves / stride >= kTraceSize) stride *= 2;
  return stride;
}

MonitorState Monitor::fresh(const SparseRows& reference,
                            const MonitorSettings& settings) {
  MonitorState state;
  const std::size_t size = Wager::size(reference);
  state.wagers.resize(size * settings.n_wagers());
  for (int i = 0; i < settings.n_wagers(); ++i) {
    Wager(reference, state.wagers.data() + size * i).reset();
  }
  state.stakes.assign(settings.n_wagers(), settings.scales == 0 ? 1 : 0);
  state.births.assign(settings.n_wagers(), 0);
  state.forbidden.assign(reference.n_states(), 0);
  return state;
}

Monitor::Monitor(const SparseRows& reference, const MonitorSettings& settings,
                 MonitorState& state)
    : reference_(reference),
      settings_(settings),
      state_(state),
      stride_(trace_stride(state.moves)),
      refuted_(std::any_of(state.forbidden.begin(), state.forbidden.end(),
                           [](double n) { return n > 0; })) {
  for (int i = 0; i < settings.n_wagers(); ++i) {
    wagers_.emplace_back(reference,
                         state.wagers.data() + Wager::size(reference) * i);
  }
  // Capping the odds only lowers the evidence, and rules out overflow.
  for (const double chance : reference.values) {
    odds_.push_back(1 / std::max(chance, 1e-100));
  }
}

bool Monitor::observe(int from, int to) {
  const bool alarmed = state_.alarm_time > 0;
  if (is_detector()) {
    if (alarmed) return false;
    if (state_.moves % settings_.spacing == 0) start_wager();
  }
  const int cell = reference_.size(from) == reference_.n_states()
                       ? reference_.begin(from) + to
                       : reference_.find(from, to);
  double wealth = 0;
  if (cell < 0) {
    ++state_.forbidden[from];
    refuted_ = true;
  } else {
    for (std::size_t i = 0; i < wagers_.size(); ++i) {
      if (state_.stakes[i] == 0) continue;
      wagers_[i].observe(from, cell, odds_[cell]);
      wealth += state_.stakes[i] * wagers_[i].rough_evidence();
    }
  }
  if ((++state_.moves & (stride_ - 1)) == 0) record();
  if (alarmed || !(refuted_ || wealth >= settings_.threshold) ||
      log_evidence() < std::log(settings_.threshold)) {
    return false;
  }
  state_.alarm_time = state_.moves;
  return true;
}

// Start number k goes to the scale given by the trailing zeros of k, whose two
// wagers take turns. So the gaps between the living wagers double with age.
void Monitor::start_wager() {
  std::int64_t turn = state_.moves / settings_.spacing;
  int scale = 0;
  for (; scale + 1 < settings_.scales && turn % 2 == 0; turn /= 2) ++scale;
  if (scale + 1 < settings_.scales) turn /= 2;
  const int slot = 2 * scale + static_cast<int>(turn % 2);

  // The next older wager is the nearest substitute for the one that retires,
  // unless it has lost so much that rounding would count.
  int heir = -1;
  for (int i = 0; i < settings_.n_wagers(); ++i) {
    if (state_.stakes[i] > 0 && state_.births[i] < state_.births[slot] &&
        (heir < 0 || state_.births[i] > state_.births[heir])) {
      heir = i;
    }
  }
  double wealth =
      state_.stakes[slot] * std::max(wagers_[slot].rough_evidence(), 0.0);
  if (heir >= 0 && wagers_[heir].rough_evidence() > 1e-4) {
    state_.stakes[heir] += wealth / wagers_[heir].rough_evidence();
    wealth = 0;
  }
  wagers_[slot].reset();
  state_.stakes[slot] = wealth + static_cast<double>(settings_.spacing);
  state_.births[slot] = static_cast<double>(state_.moves);
}

void Monitor::record() {
  if (!is_detector()) wagers_[0].refresh();
  std::vector<double>& trace = state_.trace;
  trace.push_back(log_evidence());
  if (static_cast<std::int64_t>(trace.size()) < kTraceSize) return;
  for (std::size_t i = 1; i < trace.size(); i += 2) trace[i / 2] = trace[i];
  trace.resize(trace.size() / 2);
  stride_ *= 2;
}

double Monitor::log_evidence() const {
  if (refuted_) return std::numeric_limits<double>::infinity();
  if (!is_detector()) return wagers_[0].log_evidence();
  // A detector stops before its running sums could grow large.
  double wealth = 0;
  for (std::size_t i = 0; i < wagers_.size(); ++i) {
    wealth += state_.stakes[i] * std::max(wagers_[i].rough_evidence(), 0.0);
  }
  return std::log(wealth);
}

int Monitor::leader() const {
  int best = 0;
  for (int i = 1; i < settings_.n_wagers(); ++i) {
    if (state_.stakes[i] > 0 &&
        (state_.stakes[best] == 0 ||
         wagers_[i].rough_evidence() > wagers_[best].rough_evidence())) {
      best = i;
    }
  }
  return best;
}

}  // namespace ergodic
