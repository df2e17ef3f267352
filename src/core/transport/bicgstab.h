// BiCGSTAB (van der Vorst 1992). Eigen's judges a residual only by its length,
// and the bounds on a distance need its largest entry.
#pragma once

#include <cmath>

#include "core/random/stream.h"
#include "core/support/dense.h"

namespace ergodic {

// It keeps its storage from one system to the next, because on large sparse
// chains fresh pages cost as much as the arithmetic.
class Bicgstab {
 public:
  // Solves A x = r from x = 0, where apply(v, w) sets w to A v. Gives whether
  // the running residual, which replaces `r`, fell to `target` in every entry
  // within `iterations`. It can drift from the true residual.
  template <typename Apply>
  bool solve(const Apply& apply, Vector& r, double target, int iterations,
             Vector& x) {
    if (shadow_.size() != r.size()) draw_shadow(r.size());
    const auto met = [&] { return r.cwiseAbs().maxCoeff() <= target; };
    x.setZero(r.size());
    p_ = r;
    double rho = shadow_.dot(r);
    for (int iteration = 0; iteration < iterations; ++iteration) {
      apply(p_, v_);
      const double alpha = rho / shadow_.dot(v_);
      if (!std::isfinite(alpha)) break;
      r -= alpha * v_;
      if (met()) {
        x += alpha * p_;
        return true;
      }
      apply(r, t_);
      const double omega = t_.dot(r) / t_.squaredNorm();
      if (!std::isfinite(omega)) break;
      x += alpha * p_ + omega * r;
      r -= omega * t_;
      if (met()) return true;
      const double previous = rho;
      rho = shadow_.dot(r);
      p_ = r + (rho / previous) * (alpha / omega) * (p_ - omega * v_);
    }
    return false;
  }

 private:
  // The usual shadow vector, the residual, breaks down when that has one entry.
  void draw_shadow(Eigen::Index size) {
    shadow_.resize(size);
    Stream stream(0, 0);
    for (Eigen::Index i = 0; i < size; ++i) {
      shadow_[i] = stream.uniform();
    }
  }

  Vector shadow_, p_, v_, t_;
};

}  // namespace ergodic
