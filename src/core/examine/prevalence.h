// The share of units in each recorded state over time: Aalen and Johansen's
// (1978) product of the moves among those at risk.
//
// A change is dated at the row that records it. That is the estimate of the
// true shares where moves are dated, or no step is missed. For visits it lags
// behind them, and is comparable only with data that were recorded alike.
#pragma once

#include <vector>

#include "core/panel/panel.h"
#include "core/panel/process.h"

namespace ergodic {

// Use one for each thread. It keeps references to its arguments.
class Prevalence {
 public:
  // `ends` has the time at which each row of the plan ends. `times` must rise.
  Prevalence(const Process& process, const Plan& plan,
             const std::vector<double>& ends, const std::vector<double>& times)
      : process_(&process), plan_(&plan), ends_(&ends), times_(&times) {}

  // Sets `shares` to those of the states, for one time after another.
  void estimate(const Panel& data, std::vector<double>& shares);

 private:
  // A move. A unit comes under observation from -1, and leaves it to -1.
  struct Event {
    double time;
    int from;
    int to;
    double weight;
  };

  void add_events(const Panel& data, const Unit& unit);

  const Process* process_;
  const Plan* plan_;
  const std::vector<double>* ends_;
  const std::vector<double>* times_;
  std::vector<Event> events_;
};

}  // namespace ergodic
