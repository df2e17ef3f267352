// How often a path of an irreducible chain will visit each state.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// Built on the fundamental matrix Z = (I - P + 1 pi)^-1, in d^3 time and d^2
// memory. It only steers the stack sampler, so its rounding costs speed, never
// exactness.
class VisitForecast {
 public:
  explicit VisitForecast(const SparseRows& chain);

  // How many of `left` steps can be drawn in bulk, so that they overshoot the
  // path, or the rest misses a state, with chance about exp(-surprise) for each
  // state. Zero where the chain is too stiff to tell.
  double safe_steps(double left, double surprise) const;

  // The expected visits in `steps` steps of one net token, spread as `tokens`.
  void visits(const std::vector<std::int64_t>& tokens, double steps,
              std::vector<double>& result) const;

 private:
  std::vector<double> stationary_;
  std::vector<double> fundamental_;
  // The largest expected time to reach a state, and the largest variance per
  // step of a clock that counts visits to one state.
  double reach_ = 0;
  double variance_ = 0;
};

}  // namespace ergodic
