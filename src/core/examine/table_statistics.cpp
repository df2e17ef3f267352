#include "core/examine/table_statistics.h"

#include <algorithm>
#include <cmath>

#include "core/examine/speed_scores.h"

namespace ergodic {

double pearson(const std::vector<TableCell>& cells) {
  double total = 0;
  for (const TableCell& cell : cells) {
    const double excess = cell.observed - cell.expected;
    total += excess * excess / cell.expected;
  }
  return total;
}

double largest_ratio(const std::vector<TableCell>& cells) {
  double largest = 0;
  for (const TableCell& cell : cells) {
    largest = std::max(largest, deviance(cell.observed, cell.expected) / 2);
  }
  return largest;
}

double squared_score(const std::vector<TableCell>& cells,
                     const std::function<double(int, int)>& direction) {
  double score = 0;
  double variance = 0;
  for (const TableCell& cell : cells) {
    const double own = direction(cell.from, cell.to);
    score += own * (cell.observed - cell.expected);
    variance += own * own * cell.expected;
  }
  return variance > 0 ? score * score / variance : 0;
}

double trend_across(const std::vector<TableCell>& cells,
                    const SparseRows& moves, int n_states) {
  std::vector<Slope> slopes(moves.n_cells());
  for (const TableCell& cell : cells) {
    if (cell.to == cell.from % n_states) continue;
    slopes[moves.find(cell.from, cell.to)].add(
        cell.stratum, cell.observed - cell.expected, cell.expected);
  }
  double total = 0;
  for (const Slope& slope : slopes) {
    // One move more keeps a rare move from ruling the sum.
    total += slope.score() * slope.score() / (slope.variance() + 1);
  }
  return total;
}

double stratum_score(const Deviance& deviance) {
  const double freedom = std::max(deviance.freedom, 1.0);
  const double spread = 2 / (9 * freedom);
  return (std::cbrt(std::max(deviance.g, 0.0) / freedom) - 1 + spread) /
         std::sqrt(spread);
}

}  // namespace ergodic
