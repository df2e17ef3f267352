#include "core/fit_test/sojourns.h"

#include <algorithm>
#include <limits>

namespace ergodic {
namespace {

double next_break(const std::vector<double>& breaks, double value) {
  const auto next = std::upper_bound(breaks.begin(), breaks.end(), value);
  return next == breaks.end() ? std::numeric_limits<double>::infinity() : *next;
}

}  // namespace

void recall_visits(const Plan& plan, const Sample& sample, int n_earlier,
                   std::vector<Past>& pasts) {
  pasts.resize(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const bool known = i > 0 && plan.follows(sample[i - 1], sample[i]);
    pasts[i] = {known ? sample[i - 1].from / n_earlier : -1, sample[i].lag};
  }
}

void cut_sojourns(const Plan& plan, const Sample& sample,
                  const std::vector<double>& times,
                  const std::vector<double>& waits, Sample& pieces,
                  std::vector<Past>& pasts) {
  pieces.clear();
  pasts.clear();
  Past past;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (i > 0 && !plan.same_unit(sample[i - 1], sample[i])) past = Past();
    Observation rest = sample[i];
    for (;;) {
      const double time = next_break(times, rest.time);
      const double wait = next_break(waits, past.wait);
      const double length = std::min(time - rest.time, wait - past.wait);
      if (length >= rest.lag) break;
      pieces.push_back({rest.planned, rest.from, rest.from, rest.time, length});
      pasts.push_back(past);
      rest.lag -= length;
      // A break is reached exactly, so that rounding cannot stop short of it.
      rest.time = length == time - rest.time ? time : rest.time + length;
      past.wait = length == wait - past.wait ? wait : past.wait + length;
    }
    pieces.push_back(rest);
    pasts.push_back(past);
    past = rest.to == rest.from ? Past{past.before, past.wait + rest.lag}
                                : Past{rest.from, 0};
  }
}

}  // namespace ergodic
