#include "core/solve/stationary_sweeps.h"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/chain/routes.h"

namespace ergodic {

Stationary sweep_stationary(const SparseRows& rates, Sweeps sweeps,
                            const Execution& execution) {
  // Undamped sweeps can go round a cycle for ever.
  constexpr double kDamping = 0.95;
  constexpr double kTolerance = 1e-12;
  constexpr double kNegligible = 1e-290;
  const int n = rates.n_states();
  const SparseRows incoming = incoming_moves(rates);
  std::vector<double> leaving(n);
  for (int i = 0; i < n; ++i) {
    leaving[i] = std::accumulate(rates.values.begin() + rates.begin(i),
                                 rates.values.begin() + rates.end(i), 0.0);
  }
  // The two runs lie side by side, and so share their cache misses.
  Eigen::Array2Xd mass(2, n);
  mass.row(0).setConstant(1.0 / n);
  mass.row(1).setZero();
  mass(1, n - 1) = 1;

  SolverReport report{SolverMethod::kIteration, false, 0, 1};
  while (!report.converged &&
         !sweeps.are_spent(report.iterations, report.spread)) {
    Eigen::Array2d total = Eigen::Array2d::Zero();
    Eigen::Array2d change = Eigen::Array2d::Zero();
    for (int j = 0; j < n; ++j) {
      Eigen::Array2d inflow = Eigen::Array2d::Zero();
      for (int cell = incoming.begin(j); cell < incoming.end(j); ++cell) {
        inflow += incoming.values[cell] * mass.col(incoming.columns[cell]);
      }
      const Eigen::Array2d before = mass.col(j);
      mass.col(j) = (1 - kDamping) * before + kDamping * (inflow / leaving[j]);
      change = change.max((mass.col(j) - before).abs() /
                          (mass.col(j) + kNegligible));
      total += mass.col(j);
    }
    if (!total.allFinite()) {
      if (sweeps.trial) return {{}, report};
      throw std::range_error("The stationary masses span too wide a range.");
    }
    report.spread = change.maxCoeff();
    for (int j = 0; j < n; ++j) {
      mass.col(j) /= total;
      report.spread =
          std::max(report.spread, std::abs(mass(0, j) - mass(1, j)) /
                                      (mass.col(j).maxCoeff() + kNegligible));
    }
    report.converged = report.spread < kTolerance;
    execution.report(++report.iterations / (sweeps.most + 1.0));
  }
  Stationary stationary{ExtendedVector(n), report};
  for (int j = 0; j < n; ++j) stationary.mass[j] = mass(0, j);
  return stationary;
}

}  // namespace ergodic
