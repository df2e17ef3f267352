// A test of the population's model, when units differ from one another.
//
// Each unit has residuals w (X - N p), for its weight w, its moves X and its
// row totals N. Over the population they have mean zero, whatever chain each
// unit follows. A replicate flips the sign of each unit's residuals at random:
// the wild cluster bootstrap. It is approximate, as they are not symmetric.
#pragma once

#include <vector>

#include "core/model/model.h"
#include "core/resampling/resample.h"

namespace ergodic {

// The moves of the data, sorted by unit.
struct UnitMoves {
  std::vector<int> units;
  std::vector<int> cells;
  std::vector<double> weights;
};

// One way to add up the cells of a model: by move, or by move within strata.
struct Pooling {
  // For each cell, its sum; and for each sum, its state or its stratum.
  std::vector<int> sums;
  std::vector<int> items;
  int n_items = 0;
};

// It keeps references to its inputs, and threads share it.
class SignFlips {
 public:
  // The first of `poolings` is by move, and its items are the states.
  SignFlips(const Model& model, const UnitMoves& moves,
            const std::vector<Pooling>& poolings);

  // The parts are the squared scores of the stays and of the drift, then each
  // pooling's sum of squared residuals over their variances. The families are
  // the states, and the strata of all the other poolings.
  Scores observed() const;

  Resampled resample(const Scores& observed, const Replicates& replicates,
                     const Execution& execution) const;

 private:
  // Turns signed and weighted `counts`, by cell, into residuals.
  void centre(std::vector<double>& counts) const;
  void score(const std::vector<double>& residuals, Scores& scores) const;

  const Model& model_;
  const UnitMoves& moves_;
  const std::vector<Pooling>& poolings_;
  // For each pooling: the divisor of each sum, and each item's mean score.
  std::vector<std::vector<double>> scales_;
  std::vector<std::vector<double>> means_;
};

}  // namespace ergodic
