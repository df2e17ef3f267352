#include "core/transport/discounted.h"

#include <algorithm>
#include <cmath>

#include "core/transport/view.h"

namespace ergodic {
namespace {

// BiCGSTAB can stall or break down, so it is restarted from its true residual:
// this many times, for this many iterations each. An attempt that gains nothing
// is replaced by plain sweeps.
constexpr int kAttempts = 8;
constexpr int kIterations = 200;
constexpr int kFallbackSweeps = 50;

}  // namespace

// Sets next_ to the change in a solution that removes its residual r_.
void DiscountedSolver::find_correction(const SplitSystem& system, double target,
                                       const Execution& execution) {
  system.solve_lower(r_);
  const auto apply = [&](const Vector& v, Vector& result) {
    execution.report(0);
    system.apply(v, work_, result);
  };
  krylov_.solve(apply, r_, target, kIterations, next_);
  system.solve_upper(next_);
}

bool DiscountedSolver::iterate(const SplitSystem& system, double target,
                               const Execution& execution) {
  const auto error_of = [&](const Vector& guess) {
    system.residual(b_, guess, r_);
    return r_.cwiseProduct(system.diagonal()).lpNorm<Eigen::Infinity>();
  };
  double error = error_of(x_);
  for (int attempt = 0; attempt < kAttempts && error > target; ++attempt) {
    find_correction(system, target / 2, execution);
    next_ += x_;
    double next_error = error_of(next_);
    if (!std::isfinite(next_.sum()) || !(next_error < error)) {
      // Symmetric Gauss-Seidel sweeps are slow, but always contract the error.
      next_ = x_;
      next_error = error_of(next_);
      for (int sweep = 0; sweep < kFallbackSweeps; ++sweep) {
        execution.report(0);
        system.solve_lower(r_);
        system.solve_upper(r_);
        next_ += r_;
        next_error = error_of(next_);
      }
    }
    x_.swap(next_);
    error = next_error;
  }
  return error <= target;
}

void DiscountedSolver::solve(const SplitSystem& system,
                             const std::vector<double>& b, double target,
                             const Execution& execution,
                             std::vector<double>& x) {
  b_ = view(b).cwiseQuotient(system.diagonal());
  x_ = view(x);
  iterate(system, target, execution);
  std::copy_n(x_.data(), x.size(), x.begin());
}

Occupancy DiscountedSolver::occupancy(SplitSystem& system, int start,
                                      double gamma,
                                      const Execution& execution) {
  // The transposed system's unknowns are the shares times the diagonal.
  system.transpose();
  b_.setZero(system.size());
  b_[start] = 1 - gamma;
  x_ = b_;
  const bool met =
      iterate(system, std::max(1e-13 * (1 - gamma), 1e-15), execution);
  // The inverse has the norm 1 / (1 - gamma), and rescaling can double an
  // error.
  const double error =
      met ? 0 : std::min(2.0, 2 * r_.lpNorm<1>() / (1 - gamma));
  x_ = x_.cwiseQuotient(system.diagonal()).cwiseMax(0);
  x_ /= x_.sum();
  return {{x_.data(), x_.data() + x_.size()}, error};
}

SplitSystem discounted_system(const SparseRows& chain, double gamma) {
  SplitSystem system;
  system.reset(chain.n_states(), chain.n_cells());
  for (int from = 0; from < chain.n_states(); ++from) {
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      system.add(from, chain.columns[cell], chain.values[cell]);
    }
  }
  system.finish(gamma);
  return system;
}

Occupancy state_occupancy(const SparseRows& chain, int start, double gamma,
                          const Execution& execution) {
  SplitSystem system = discounted_system(chain, gamma);
  return DiscountedSolver().occupancy(system, start, gamma, execution);
}

}  // namespace ergodic
