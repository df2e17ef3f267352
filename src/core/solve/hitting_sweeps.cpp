#include "core/solve/hitting_sweeps.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

// Each state is rescaled to move with this chance, which leaves the solution
// as it is, and removes both stickiness and periodicity.
constexpr double kMoving = 0.9;
// The relative width at which the bracket counts as closed. Rounding in a long
// series leaves little more.
constexpr double kTolerance = 1e-11;

// The rows of `terms` are Q^k b, Q^k e and Q^k 1.
using Terms = Eigen::Array3Xd;

void advance(const SparseRows& rates, const Vector& scale, const Terms& terms,
             Terms& next) {
  for (int i = 0; i < rates.n_states(); ++i) {
    Eigen::Array3d moved = Eigen::Array3d::Zero();
    for (int cell = rates.begin(i); cell < rates.end(i); ++cell) {
      moved += rates.values[cell] * terms.col(rates.columns[cell]);
    }
    next.col(i) = (1 - kMoving) * terms.col(i) + scale[i] * moved;
  }
}

// Writes the lower end of the bracket, and returns its largest relative width.
double bracket(const Vector& sum, const Terms& terms, Vector& lower) {
  double least = HUGE_VAL;
  double most = 0;
  for (Eigen::Index i = 0; i < sum.size(); ++i) {
    if (terms(0, i) == 0 && terms(1, i) == 0) continue;
    least = std::min(least, terms(0, i) / terms(1, i));
    most = std::max(most, terms(0, i) / terms(1, i));
  }
  if (std::isinf(least)) least = 0;
  lower = sum + least * terms.row(2).matrix().transpose();
  double spread = 0;
  for (Eigen::Index i = 0; i < sum.size(); ++i) {
    const double width = (most - least) * terms(2, i);
    // An entry that no reward reaches is exactly zero.
    if (lower[i] > 0 || terms(0, i) > 0) {
      spread = std::max(spread, width / lower[i]);
    }
  }
  return spread;
}

}  // namespace

ExitRewards sweep_rewards(const ExitSystem& system, const Matrix& rewards,
                          Sweeps sweeps, const Execution& execution) {
  const SparseRows& rates = system.rates;
  const int n = rates.n_states();
  Vector scale(n);
  for (int i = 0; i < n; ++i) {
    scale[i] = kMoving / std::accumulate(rates.values.begin() + rates.begin(i),
                                         rates.values.begin() + rates.end(i),
                                         system.exits[i]);
  }
  ExitRewards result{rewards, {SolverMethod::kIteration}};
  Terms terms(3, n);
  Terms next(3, n);
  Vector lower(n);
  for (Eigen::Index column = 0; column < rewards.cols(); ++column) {
    for (int i = 0; i < n; ++i) {
      terms.col(i) << scale[i] * rewards(i, column), scale[i] * system.exits[i],
          1;
    }
    Vector sum = Vector::Zero(n);
    double spread = HUGE_VAL;
    Eigen::Index n_reached = 0;
    int done = 0;
    while (spread > kTolerance && !sweeps.are_spent(done, spread)) {
      sum += terms.row(0).matrix().transpose();
      advance(rates, scale, terms, next);
      terms.swap(next);
      spread = bracket(sum, terms, lower);
      // Zeros are final only once the rewards have stopped spreading.
      const Eigen::Index before = n_reached;
      n_reached = (sum.array() > 0).count();
      if (n_reached > before) spread = HUGE_VAL;
      execution.report(++done / (sweeps.most + 1.0));
    }
    result.values.col(column) = lower;
    result.report.iterations += done;
    result.report.spread = std::max(result.report.spread, spread);
    result.report.converged = result.report.spread <= kTolerance;
    if (sweeps.trial && !result.report.converged) break;
  }
  return result;
}

}  // namespace ergodic
