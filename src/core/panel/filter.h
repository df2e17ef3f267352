// The forward pass: the distribution of a unit's true state, given its records
// so far, and the likelihood of those records.
#pragma once

#include <cmath>
#include <vector>

#include "core/panel/flow.h"
#include "core/panel/panel.h"
#include "core/panel/process.h"

namespace ergodic {

// The log of a product of many factors, at one logarithm for many of them.
class LogProduct {
 public:
  void add_log(double value) { logs_ += value; }
  void multiply(double factor) {
    constexpr double kFar = 1e100;
    const double next = product_ * factor;
    if (next > 1 / kFar && next < kFar) {
      product_ = next;
    } else {
      logs_ += std::log(product_) + std::log(factor);
      product_ = 1;
    }
  }
  double value() const { return logs_ + std::log(product_); }

 private:
  double logs_ = 0;
  double product_ = 1;
};

// Use one for each thread. It keeps a reference to the process.
class Filter {
 public:
  explicit Filter(const Process& process);

  // Call it whenever the parameters of the process have changed.
  void forget_regime() { regime_ = flow_regime_ = -1; }

  // The true state if it is certain, and otherwise -1.
  int state() const { return state_; }
  void set_state(int state) {
    state_ = state;
    spread_ = false;
  }
  // The chance of each true state.
  const std::vector<double>& belief();

  // Each of these takes in one part of a row, and multiplies `likelihood` by
  // its chance. Those that return false have met something impossible.
  void start(const Row& row);
  // The stretch of time. `wanted` is as in Flow::forward().
  bool move(const Row& row, LogProduct& likelihood,
            const double* wanted = nullptr);
  // The jump of a dated entry, to whichever timed state.
  bool jump(const Row& row, LogProduct& likelihood);
  // A record, from evidence().
  bool see(const std::vector<double>& evidence, LogProduct& likelihood);
  // Believes the record alone, to go on after something impossible.
  void recover(const std::vector<double>& evidence);

  // The chance of `record` in each true state. The next call overwrites it.
  const std::vector<double>& evidence(int record);
  // The values of the moves in `regime`.
  const double* values(int regime) {
    if (regime != regime_) values_ = process_->moves.at(regime, scratch_);
    regime_ = regime;
    return values_;
  }
  // The flow under the rates of `row`.
  Flow& flow(const Row& row);
  // The cells of the emission that `record` may have come from.
  const std::vector<int>& cells_of(int record) const { return cells_[record]; }
  int emitter(int cell) const { return emitters_[cell]; }

 private:
  // Multiplies the belief by the table of the moves. With `timed_only`, only by
  // the moves into timed states.
  void multiply(int regime, bool timed_only);
  bool normalise(LogProduct& likelihood);

  const Process* process_;
  Flow flow_;
  std::vector<std::vector<int>> cells_;
  std::vector<int> emitters_;

  int state_ = -1;
  // Is belief_ up to date? A known state needs none.
  bool spread_ = false;
  std::vector<double> belief_;
  std::vector<double> next_;
  std::vector<double> evidence_;

  int regime_ = -1;
  int flow_regime_ = -1;
  bool flow_watched_ = false;
  const double* values_ = nullptr;
  std::vector<double> scratch_;
  std::vector<double> other_scratch_;
};

}  // namespace ergodic
