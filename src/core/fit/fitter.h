// Maximum likelihood for any process, by the quickest method that suits it.
//
// - Chances without covariates are their expected counts over the totals of
//   their rows. Where no state is uncertain that takes one pass. Otherwise it
//   is the EM algorithm, hastened by SQUAREM (Varadhan and Roland 2008).
// - Rates without covariates, between known states, go to RateFitter.
// - Everything else is climbed on the one likelihood.
#pragma once

#include <optional>
#include <vector>

#include "core/fit/optimiser.h"
#include "core/fit/rate_fitter.h"
#include "core/fit/reversible.h"

namespace ergodic {

// The curvature of a fit of rates, from which its errors follow.
struct Curvature {
  Vector gradient;
  // The diagonal blocks of the observed information. The rest is zero.
  std::vector<Matrix> blocks;
  // The typical time between records, and the highest rate allowed.
  double lag = 1;
  double ceiling = 0;
};

// Use one for each thread. It keeps a reference to the process, and leaves it
// at the last fit.
class Fitter : Objective {
 public:
  // `reversible` imposes detailed balance on a plain chain in discrete time.
  Fitter(Process& process, bool reversible, Execution execution = {});

  // Fits from the start `theta`, and overwrites it. Rates without covariates
  // may start at NaN, and are then crude: moves over time at risk.
  FitStatus fit(const Panel& panel, Vector& theta, const FitSettings& settings);

  // Of the last fit, which was of rates alone, in the rates themselves, so that
  // it exists at a rate of zero. Those that run there are put there.
  Curvature rate_curvature(Vector& theta);
  // The observed information in the parameters. It is exact for a regression on
  // known steps, and otherwise comes from differences of the gradient.
  Matrix information(const Panel& panel, const Vector& theta);

 private:
  void evaluate(const Vector& x, bool with_outer, Derivatives& result) override;
  bool has_information() const override { return false; }
  std::pair<double, double> limits(const Vector& x, int at,
                                   const Derivatives& here) const override;
  double total_weight() const override;

  // Sets intervals_ from the known states. False if they are not all the data.
  bool find_intervals();
  FitStatus fit_rates(Vector& theta, const FitSettings& settings);
  void start_crudely(Vector& theta);
  FitStatus fit_counts(Vector& theta, const FitSettings& settings);
  // One round of EM. Returns the log-likelihood at `theta` as it was.
  double recount(Vector& theta, const FitSettings& settings);
  void balance(int regime, Vector& counts, const FitSettings& settings);

  Process* process_;
  Execution execution_;
  Likelihood likelihood_;
  Optimiser optimiser_;
  Derivatives here_;
  std::optional<ReversibleFitter> reversible_;
  bool balanced_ = true;
  // Only for rates without covariates or hidden states.
  std::optional<RateFitter> rates_;
  const Panel* panel_ = nullptr;
  // By regime.
  std::vector<std::vector<Interval>> intervals_;
  double median_lag_ = 1;
  double highest_ = 0;
  // Filled if the last fit was by rates_.
  Curvature exact_;
};

}  // namespace ergodic
