// The statistics that measure how far counts are from a reference chain.
//
// With X a cell's count, N its row's total and p its reference probability,
// they are built on f = X - N p and its variance v = N p (1 - p). Rows that
// were not visited, or that have one possible move, add nothing.
#pragma once

#include <array>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/model/design.h"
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

using Parts = std::array<double, kParts>;

// The result for one data set. Each thread keeps its own.
struct Scores {
  Parts parts{};
  // For each state, the larger of its row score and of its largest cell ratio
  // less ln(cells).
  std::vector<double> states;

  // For each state, the excess of moves into it, and 1 more than its variance.
  std::vector<Double2> inflow;
};

// It keeps a reference to the chain, and threads share it.
class Statistics {
 public:
  explicit Statistics(const SparseRows& reference);

  // Linear in the cells of the reference.
  void score(const CellCounts& counts, Scores& scores) const;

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

  void add_row(int state);
  void score_row(int state, const CellCounts& all_counts, std::int64_t moves,
                 Sums& sums, Scores& scores) const;
  static Ratios log_ratios(const Cell* cells, const std::int64_t* counts,
                           int size, std::int64_t total);

  const SparseRows& reference_;
  std::vector<Cell> cells_;
  std::vector<Row> rows_;
};

}  // namespace ergodic
