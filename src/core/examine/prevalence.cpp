#include "core/examine/prevalence.h"

#include <algorithm>

namespace ergodic {

void Prevalence::add_events(const Panel& data, const Unit& unit) {
  const int size = process_->n_recorded;
  int state = -1;
  double time = 0;
  double left = 0;
  for (std::size_t at = unit.begin; at < unit.end; ++at) {
    const Row& row = data.rows[at];
    if (at == unit.begin || row.planned != data.rows[at - 1].planned) {
      left = plan_->panel.rows[row.planned].lag;
    }
    left -= row.lag;
    if (row.sight == Sight::kGap) continue;
    const bool starts = row.sight == Sight::kStart;
    if (starts && state >= 0) events_.push_back({time, state, -1, unit.weight});
    if (starts) state = -1;
    time = (*ends_)[row.planned] - left;
    // The start of a hidden chain is no record, if a first visit follows it.
    const bool drawn = starts && at + 1 < unit.end &&
                       data.rows[at + 1].lag == 0 && !process_->direct;
    if (drawn || row.sight == Sight::kPass || (!starts && row.record >= size)) {
      continue;
    }
    const int next = row.record % size;
    if (next != state) events_.push_back({time, state, next, unit.weight});
    state = next;
  }
  if (state >= 0) events_.push_back({time, state, -1, unit.weight});
}

void Prevalence::estimate(const Panel& data, std::vector<double>& shares) {
  events_.clear();
  for (const Unit& unit : data.units) {
    if (unit.weight > 0) add_events(data, unit);
  }
  std::sort(events_.begin(), events_.end(),
            [](const Event& a, const Event& b) { return a.time < b.time; });
  Vector at_risk = Vector::Zero(process_->n_recorded);
  Vector now = at_risk;
  Vector before;
  Vector exposed;
  shares.clear();
  auto event = events_.begin();
  for (const double wanted : *times_) {
    while (event != events_.end() && event->time <= wanted) {
      before = now;
      exposed = at_risk;
      const bool first = event == events_.begin();
      for (const double time = event->time;
           event != events_.end() && event->time == time; ++event) {
        const auto [when, from, to, weight] = *event;
        if (from >= 0) at_risk[from] -= weight;
        if (to >= 0) at_risk[to] += weight;
        if (first && from < 0) now[to] += weight;
        if (from < 0 || to < 0) continue;
        const double moved =
            before[from] * weight / std::max(exposed[from], weight);
        now[from] = std::max(now[from] - moved, 0.0);
        now[to] += moved;
      }
      if (first) now /= now.sum();
    }
    shares.insert(shares.end(), now.data(), now.data() + now.size());
  }
}

}  // namespace ergodic
