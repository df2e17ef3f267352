// A test of a population's model, when its units differ from one another.
//
// Each unit has weighted residuals, observed less expected, whose mean over the
// population is zero whatever chain each unit follows. A replicate flips the
// sign of each unit's residuals at random: the wild cluster bootstrap. It is
// approximate, as they are not symmetric.
#pragma once

#include <vector>

#include "core/resampling/resample.h"
#include "core/support/dense.h"

namespace ergodic {

// A statistic is a sum of squared residuals, each over a scale.
struct Residuals {
  // Units, or groups of them, by columns of residuals.
  Matrix units;
  // If the model is an estimate, what draws of its error add to the totals.
  Matrix errors;
  // For each column: its scale, its part, and its item, or -1.
  std::vector<double> scales;
  std::vector<int> parts;
  std::vector<int> items;
  int n_parts = 0;
  // The number of items in each family. They are numbered through all.
  std::vector<int> families;
};

Scores score_residuals(const Residuals& residuals);

Resampled flip_signs(const Residuals& residuals, const Scores& observed,
                     const Replicates& replicates, const Execution& execution);

}  // namespace ergodic
