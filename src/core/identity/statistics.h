// The statistics that measure how far counts are from a reference model.
//
// With X a cell's count, N its row's total and p its reference probability,
// they are built on f = X - N p and its variance v = N p (1 - p). Rows that
// were not visited, or that have one possible move, add nothing.
#pragma once

#include <vector>

#include "core/model/design.h"
#include "core/model/model.h"
#include "core/resampling/resample.h"
#include "core/support/simd.h"

namespace ergodic {

// Large values are extreme in all of them.
enum Part : int {
  // The classical sums over cells.
  kPearson,
  kG,
  // The sum, and the largest skew-corrected score, of the rows' standardised
  // Valiant-Valiant statistics, which weigh a cell by p^(-2/3).
  kRowSum,
  kRowMax,
  // The largest binomial log-likelihood ratio of one cell.
  kCellMax,
  // Squared scores of the stays, of the moves into each state, and of the
  // log-likelihood.
  kDiagonal,
  kInflow,
  kLikelihood,
  // One-sided scores: for a little uniform noise on each row's support, and
  // for data that are more predictable than the reference.
  kNoise,
  kPredictable,
  // The largest term of kInflow.
  kInflowMax,
  // The squared score of moves to later states against moves to earlier ones.
  kDrift,
  kParts
};

// It keeps a reference to the model, and threads share it.
class Statistics {
 public:
  // Each thread keeps its own.
  struct Scratch {
    // For each state, the excess of moves into it, and 1 more than its
    // variance.
    std::vector<Double2> inflow;
  };

  explicit Statistics(const Model& reference);

  // Gives the parts above, and one family: for each state, the largest over
  // its rows of the row score and of a cell's ratio less ln(cells). Linear in
  // the cells of the reference.
  void score(const CellCounts& counts, Scores& scores, Scratch& scratch) const;

 private:
  struct Cell {
    double p;
    // 1 - p, summed from the other cells.
    double q;
    double log_p;
    double log_q;
    // What multiplies f^2: 1 / p, and the weight w = p^(-2/3).
    Double2 squares;
    // What multiplies X: the scores for likelihood and noise, centred in the
    // row;
    Double2 linear;
    // and the centred score for drift, and w (1 - 2p).
    Double2 other;
  };
  struct Row {
    int diagonal = -1;
    double log_size = 0;
    double root_freedom = 0;
    // The sum of w p^2.
    double weighted_squares = 0;
    // Moments of the Valiant-Valiant statistic, for a fixed total.
    double m2 = 0;
    double m3 = 0;
    double t3 = 0;
    Double2 linear_variance{};
    double drift_variance = 0;
  };
  struct Ratios {
    double sum;
    double largest;
  };
  struct Sums;

  void add_row(int context);
  void score_row(int context, const CellCounts& all_counts, std::int64_t moves,
                 Sums& sums, Scores& scores, Scratch& scratch) const;
  static Ratios log_ratios(const Cell* cells, const std::int64_t* counts,
                           int size, std::int64_t total);

  const Model& model_;
  const SparseRows& reference_;
  std::vector<Cell> cells_;
  std::vector<Row> rows_;
};

}  // namespace ergodic
