// Fits whose moves all span one step: simulated under a plan, and refitted.
#pragma once

#include <optional>
#include <vector>

#include "core/chain/row_sampler.h"
#include "core/fit/reversible.h"
#include "core/fit_test/plan.h"
#include "core/fit_test/rate_refitter.h"
#include "core/model/model.h"

namespace ergodic {

// Each thread has its own copy. All keep references to their arguments.
class StepFamily {
 public:
  // `fit` has a regime for each group. Its rows are their shares of the counts,
  // unless they are `reversible`, or come from `rates` over the plan's one lag.
  StepFamily(const Model& fit, const Plan& plan, bool reversible,
             const FittedRates* rates = nullptr);

  // Histories by next states: every move that a refit can expect in any group.
  const SparseRows& moves() const { return moves_; }
  const Model& model() const { return *fit_; }
  // The last refit's chances of the moves() of `group`. A history that had no
  // data keeps those of the fit.
  const double* chances(int group) const { return &chances_[first_of(group)]; }

  void simulate(Stream& stream, Sample& sample, const Worker& worker);

  // Fits `sample`, and gives a forecast for each observation. Speed means the
  // odds of leaving a state. False if the fit did not converge.
  bool refit(const Sample& sample, std::vector<Forecast>& forecasts,
             const Worker& worker);

 private:
  std::size_t first_of(int group) const {
    return static_cast<std::size_t>(group) * moves_.n_cells();
  }
  void simulate_cohort(const PlannedUnit& unit, Stream& stream, Sample& sample);
  // Each sets the chances of one group from its counts.
  void refit_shares(int group);
  bool refit_reversible(int group, const Worker& worker);
  bool refit_rates(int group, const Worker& worker);

  const Model* fit_;
  const Plan* plan_;
  RowSampler sampler_;
  SparseRows moves_;
  // For each history, the cell of staying in its latest state, or -1.
  std::vector<int> stays_;
  // By group, and then by cell of moves_.
  std::vector<double> fitted_;
  std::vector<double> chances_;
  std::vector<double> counts_;
  std::vector<std::int64_t> drawn_;
  std::optional<ReversibleFitter> reversible_;
  std::optional<RateRefitter> rates_;
};

}  // namespace ergodic
