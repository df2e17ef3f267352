// The statistics of a model with many contexts, each of which holds few moves.
//
// Scoring such rows one by one wastes the data, so these add up observed (O)
// and expected (E) moves, with the variance V = sum of N p (1 - p), over all
// contexts, and over those in each stratum: a period, a group or a lag.
#pragma once

#include <vector>

#include "core/model/design.h"
#include "core/model/model.h"
#include "core/resampling/resample.h"

namespace ergodic {

// One way to divide the contexts into strata.
struct Key {
  // For each context, its stratum, from 0. A trend is sought in this order.
  std::vector<int> strata;
  int n_strata = 0;
};

// It keeps a reference to the model, and threads share it.
class StrataStatistics {
 public:
  struct Sums {
    double observed = 0;
    double expected = 0;
    double variance = 0;
  };
  // Each thread keeps its own.
  struct Scratch {
    // By move, and then by move within each stratum of each key.
    std::vector<Sums> sums;
    // By move: the sums of s (O - E), s V and s^2 V, for the stratum number s.
    std::vector<Sums> trend;
  };

  StrataStatistics(const Model& reference, const std::vector<Key>& keys);

  // Appends these parts to `scores`. Pooled over all contexts: G; the largest
  // log-likelihood ratio of one move; and the squared score of the moves into
  // absorbing states. Then for each key: G summed over its strata; the largest
  // score of a stratum; and the sum over moves of the squared score for a
  // linear trend. It also appends one family: the score of every stratum.
  void score(const CellCounts& counts, Scores& scores, Scratch& scratch) const;

 private:
  // A run of Scratch::sums, sorted by the state that its moves leave.
  struct Table {
    int begin;
    int end;
  };
  struct Fit {
    double g = 0;
    double largest = 0;
    double score = 0;
  };

  // Gives a place in Scratch::sums to each move within each stratum.
  std::vector<Table> add_tables(const Key& key);
  void add_up(const CellCounts& counts, std::vector<Sums>& sums) const;
  Fit fit(const Table& table, const std::vector<Sums>& sums) const;
  double trend(const std::vector<Table>& tables, Scratch& scratch) const;

  const Model& model_;
  Table pooled_{};
  std::vector<std::vector<Table>> tables_;
  // For the pooled table and each key, the place of each cell of the model.
  std::vector<std::vector<int>> places_;
  // For each place: the state left, the pooled place, and whether the move
  // enters a state that is absorbing in every context.
  struct Move {
    int from;
    int pooled;
    bool absorbs;
  };
  std::vector<Move> moves_;
  std::vector<bool> absorbing_;
};

}  // namespace ergodic
