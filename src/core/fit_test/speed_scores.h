// Two score tests of the speed at which units move, each with one degree of
// freedom and about standard normal.
//
// Both are taken at the sample's own fit, where the scores of the fitted
// parameters are zero. So their numerators are the efficient scores. Their
// denominators only set a scale, which the replicates calibrate.
#pragma once

#include <vector>

#include "core/fit_test/plan.h"

namespace ergodic {

// For b in a speed of exp(b t), where t is the time since entry. It is positive
// if units speed up.
double trend_score(const Sample& sample,
                   const std::vector<Forecast>& forecasts);

// For the variance of a log speed that each unit draws once: the sum over units
// of the squared score less the information. It is positive if units differ.
double frailty_score(const Plan& plan, const Sample& sample,
                     const std::vector<Forecast>& forecasts);

}  // namespace ergodic
