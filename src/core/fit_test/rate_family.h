// Fits in continuous time to visits at any lags, or to exactly dated moves:
// simulated jump by jump under a plan, and refitted.
//
// A visit expects the row of P(lag). With exactly dated exits, the visit that
// would have followed one is unknown. So with S the chance of lasting through
// an interval, a visit expects P(lag) / S among the other states, and every
// interval expects its cumulative hazard, -log S, of exits. Where every move is
// dated, an interval expects its length times each rate.
#pragma once

#include <array>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/fit_test/plan.h"
#include "core/fit_test/rate_refitter.h"

namespace ergodic {

// Each thread has its own copy. All keep references to their arguments.
class RateFamily {
 public:
  RateFamily(const FittedRates& fit, const Plan& plan);

  // Every pair of states.
  const SparseRows& moves() const { return moves_; }

  void simulate(Stream& stream, Sample& sample, const Worker& worker) const;

  // Fits `sample`, and gives a forecast for each observation. Speed means a
  // factor on all the rates. False if the fit did not converge.
  bool refit(const Sample& sample, std::vector<Forecast>& forecasts,
             const Worker& worker);

 private:
  // Follows `state` through the move `planned`, and gives the state at its end.
  int follow(int planned, int state, Stream& stream, Sample& sample) const;
  // Each also fills `expected`, which has an entry for each state.
  Forecast forecast_visit(const Observation& seen, double* expected);
  Forecast forecast_dated(const Observation& seen, double* expected) const;

  const FittedRates* fit_;
  const Plan* plan_;
  SparseRows moves_;
  // By group and state: the rate of leaving, and where a jump lands.
  std::vector<double> leaving_;
  RowSampler jumps_;

  RateRefitter refitter_;
  // The last refit's generator to the powers 0 to 3.
  std::array<Matrix, 4> powers_;
  // For each group, the places of its observations.
  std::vector<std::vector<std::size_t>> members_;
  std::vector<Interval> intervals_;
  std::vector<double> expected_;
};

}  // namespace ergodic
