#include "core/fit/reversible.h"

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <cmath>

#include "core/chain/classes.h"

namespace ergodic {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Entries = std::vector<Eigen::Triplet<double>>;

// One step changes no pair's log odds by more than this, since the curvature
// vanishes at long odds.
constexpr double kLargestChange = 4;
// A step that gains nothing at this share of its length is lost in rounding.
constexpr double kLeastShare = 1e-10;
constexpr double kStepAccuracy = 1e-10;

double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace

void ReversibleFitter::find_pairs(const SparseRows& counts) {
  class_of_ = find_classes(counts).of_state;
  pairs_.clear();
  for (int i = 0; i < counts.n_states(); ++i) {
    for (int cell = counts.begin(i); cell < counts.end(i); ++cell) {
      const int j = counts.columns[cell];
      if (j == i || class_of_[j] != class_of_[i]) continue;
      const int back = counts.find(j, i);
      if (back < 0 || i < j) {
        pairs_.push_back(
            {i, j, counts.values[cell], back < 0 ? 0 : counts.values[back]});
      }
    }
  }
}

double ReversibleFitter::propose() {
  const int n = static_cast<int>(class_of_.size());
  Vector gradient = Vector::Zero(n);
  Vector degree = Vector::Zero(n);
  Entries entries;
  entries.reserve(2 * pairs_.size() + n);
  for (const auto& [i, j, forward, backward] : pairs_) {
    const double there = logistic(log_strength_[i] - log_strength_[j]);
    const double back = logistic(log_strength_[j] - log_strength_[i]);
    const double excess = forward * back - backward * there;
    const double variance = (forward + backward) * there * back;
    gradient[i] += excess;
    gradient[j] -= excess;
    degree[i] += variance;
    degree[j] += variance;
    entries.emplace_back(i, j, -variance);
    entries.emplace_back(j, i, -variance);
  }
  // The Hessian is a graph's Laplacian, which is singular: only differences
  // within a class matter. Adding to one diagonal entry in each class fixes
  // that state's step at zero, and changes no difference.
  for (int i = 0, n_classes = 0; i < n; ++i) {
    const bool first = class_of_[i] == n_classes;
    n_classes += first ? 1 : 0;
    entries.emplace_back(i, i, first ? 2 * degree[i] + 1 : degree[i]);
  }
  Sparse laplacian(n, n);
  laplacian.setFromTriplets(entries.begin(), entries.end());
  Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper> solver(
      laplacian);
  step_ = solver.setTolerance(kStepAccuracy).solve(gradient);
  return step_.dot(gradient) / 2;
}

// Each pair's change is found directly: the difference of two large sums would
// lose it.
double ReversibleFitter::gain(double share) const {
  double total = 0;
  for (const auto& [i, j, forward, backward] : pairs_) {
    const double odds = log_strength_[i] - log_strength_[j];
    const double change = share * (step_[i] - step_[j]);
    total -= forward * std::log1p(logistic(-odds) * std::expm1(-change)) +
             backward * std::log1p(logistic(odds) * std::expm1(change));
  }
  return total;
}

void ReversibleFitter::build_chain(const SparseRows& counts) {
  const int n = counts.n_states();
  Entries entries;
  for (const auto& [i, j, forward, backward] : pairs_) {
    const double odds = log_strength_[i] - log_strength_[j];
    entries.emplace_back(i, j, (forward + backward) * logistic(odds));
    entries.emplace_back(j, i, (forward + backward) * logistic(-odds));
  }
  for (int i = 0; i < n; ++i) {
    if (counts.size(i) == 0) entries.emplace_back(i, i, 1);
    for (int cell = counts.begin(i); cell < counts.end(i); ++cell) {
      const int j = counts.columns[cell];
      if (j == i || class_of_[j] != class_of_[i]) {
        entries.emplace_back(i, j, counts.values[cell]);
      }
    }
  }
  Sparse fitted(n, n);
  fitted.setFromTriplets(entries.begin(), entries.end());
  chain_ = SparseRows();
  for (int i = 0; i < n; ++i) {
    const double total = fitted.row(i).sum();
    for (Sparse::InnerIterator cell(fitted, i); cell; ++cell) {
      chain_.add(static_cast<int>(cell.col()), cell.value() / total);
    }
    chain_.close_row();
  }
}

FitStatus ReversibleFitter::fit(const SparseRows& counts,
                                const FitSettings& settings) {
  find_pairs(counts);
  // Equal strengths are the estimate for a path that ends where it began.
  log_strength_.setZero(counts.n_states());
  FitStatus status;
  while (!status.converged && status.iterations < settings.max_iterations) {
    settings.checkpoint();
    ++status.iterations;
    status.converged = propose() <= settings.tolerance;
    double largest = kLargestChange;
    for (const Pair& pair : pairs_) {
      largest =
          std::max(largest, std::abs(step_[pair.first] - step_[pair.second]));
    }
    double share = kLargestChange / largest;
    while (share >= kLeastShare && gain(share) < 0) share /= 2;
    if (share < kLeastShare) break;
    log_strength_ += share * step_;
  }
  build_chain(counts);
  for (int i = 0; i < counts.n_states(); ++i) {
    for (int cell = counts.begin(i); cell < counts.end(i); ++cell) {
      status.log_likelihood +=
          counts.values[cell] *
          std::log(chain_.values[chain_.find(i, counts.columns[cell])]);
    }
  }
  return status;
}

}  // namespace ergodic
