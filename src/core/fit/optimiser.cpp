#include "core/fit/optimiser.h"

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

// Damping is a multiple of the diagonal of the scores' outer product. The least
// keeps a flat direction from being singular. Above kTrustedDamping, a step may
// be short although the maximum is far.
constexpr double kLeastDamping = 1e-10;
constexpr double kFirstDamping = 1e-3;
constexpr double kTrustedDamping = 1;
constexpr double kMostDamping = 1e12;
// The relative rounding error of a log-likelihood, and of each observation's.
constexpr double kRounding = 1e-14;
// BFGS takes over once a step promises less than this, or after so many steps.
constexpr double kNearGain = 1;
constexpr int kMostOuterSteps = 15;

// Solves `system` for `target` in place, by Cholesky's method. Eigen's would
// not answer an interrupt, and thousands of rates take seconds. False if the
// system is not positive definite.
bool solve(Matrix& system, Vector& target, const FitSettings& settings) {
  constexpr Eigen::Index kPivotsPerLook = 64;
  const Eigen::Index size = target.size();
  for (Eigen::Index i = 0; i < size; ++i) {
    if ((i + 1) % kPivotsPerLook == 0) settings.checkpoint();
    for (Eigen::Index j = 0; j <= i; ++j) {
      const double rest =
          system(i, j) - system.row(i).head(j).dot(system.row(j).head(j));
      if (j == i && !(rest > 0)) return false;
      system(i, j) = j == i ? std::sqrt(rest) : rest / system(j, j);
    }
    target[i] -= system.row(i).head(i).dot(target.head(i));
    target[i] /= system(i, i);
  }
  for (Eigen::Index i = size - 1; i >= 0; --i) {
    target[i] /= system(i, i);
    target.head(i) -= target[i] * system.row(i).head(i);
  }
  return true;
}

}  // namespace

double Optimiser::propose(const Objective& objective, const Vector& x,
                          const Derivatives& here, const Matrix& curvature,
                          double damping, const FitSettings& settings) {
  const Vector& gradient = here.gradient;
  const int size = static_cast<int>(x.size());
  step_.setZero(size);
  held_.resize(size);
  for (int at = 0; at < size; ++at) {
    const auto [least, most] = objective.limits(x, at, here);
    held_[at] = (x[at] <= least && gradient[at] <= 0) ||
                (x[at] >= most && gradient[at] >= 0) || here.outer(at, at) == 0;
  }
  trial_x_ = x;
  // Solve for the free parameters, hold those that pass a limit at it, and
  // repeat.
  for (bool passed = true; passed;) {
    system_ = curvature;
    system_.diagonal() += damping * here.outer.diagonal();
    target_ = gradient - system_.lazyProduct(step_);
    for (int at = 0; at < size; ++at) {
      if (!held_[at]) continue;
      system_.row(at).setZero();
      system_.col(at).setZero();
      system_(at, at) = 1;
    }
    if (!solve(system_, target_, settings)) return -1;
    passed = false;
    for (int at = 0; at < size; ++at) {
      if (held_[at]) continue;
      const auto [least, most] = objective.limits(x, at, here);
      const double wanted = x[at] + target_[at];
      trial_x_[at] = std::clamp(wanted, least, most);
      if (trial_x_[at] != wanted) {
        step_[at] = trial_x_[at] - x[at];
        held_[at] = passed = true;
      }
    }
  }
  // A parameter at minus infinity is held, and has no step.
  for (int at = 0; at < size; ++at) {
    step_[at] = trial_x_[at] == x[at] ? 0 : trial_x_[at] - x[at];
  }
  target_ = curvature.lazyProduct(step_);
  return step_.dot(gradient - target_ / 2);
}

void Optimiser::update_curvature(const Derivatives& here) {
  trial_.outer = here.outer;
  trial_.information = here.information;
  const Vector fall = here.gradient - trial_.gradient;
  const Vector expected = here.information.lazyProduct(step_);
  const double seen = fall.dot(step_);
  const double modelled = expected.dot(step_);
  if (!(seen > 0 && modelled > 0)) return;
  trial_.information += fall.lazyProduct(fall.transpose()) / seen -
                        expected.lazyProduct(expected.transpose()) / modelled;
}

FitStatus Optimiser::climb(Objective& objective, Vector& x, Derivatives& here,
                           const FitSettings& settings) {
  const bool exact = objective.has_information();
  if (!exact) here.information = here.outer;
  FitStatus status;
  double damping = kLeastDamping;
  bool near = false;
  while (status.iterations < settings.max_iterations &&
         damping < kMostDamping) {
    settings.checkpoint();
    double promised =
        propose(objective, x, here, here.information, damping, settings);
    // Far from the maximum the information may not be positive definite.
    if (promised < 0 && exact) {
      promised = propose(objective, x, here, here.outer, damping, settings);
    }
    if (promised >= 0) {
      const double noise = kRounding * (objective.total_weight() -
                                        std::min(here.log_likelihood, 0.0));
      if (promised <= settings.tolerance) {
        status.converged = damping <= kTrustedDamping;
        if (status.converged || exact) break;
        // The updates have gone astray, so they start again.
        objective.evaluate(x, true, here);
        here.information = here.outer;
        damping = kFirstDamping;
        ++status.iterations;
        continue;
      }
      near =
          near || promised < kNearGain || status.iterations >= kMostOuterSteps;
      ++status.iterations;
      objective.evaluate(trial_x_, !near, trial_);
      const double gain = trial_.log_likelihood - here.log_likelihood;
      if (!exact && near && std::isfinite(gain)) {
        update_curvature(here);
        here.information = trial_.information;
      } else if (!exact) {
        trial_.information = trial_.outer;
      }
      if (gain > -noise) {
        x.swap(trial_x_);
        std::swap(here, trial_);
      }
      if (promised <= noise) {
        status.converged = damping <= kTrustedDamping;
        break;
      }
      if (gain > promised / 4) {
        damping = std::max(damping / 10, kLeastDamping);
        continue;
      }
    }
    damping = std::max(damping * 4, kFirstDamping);
  }
  status.log_likelihood = here.log_likelihood;
  return status;
}

}  // namespace ergodic
