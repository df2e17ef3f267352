// Extreme eigenvalues of symmetric matrices and operators.
#pragma once

#include <functional>

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// All the eigenvalues, by reduction to a tridiagonal matrix. The reduction is
// done here because Eigen's own cannot be interrupted.
Vector symmetric_eigenvalues(Matrix symmetric, const Execution& execution = {});

// The largest of them in absolute value.
double symmetric_radius(Matrix symmetric, const Execution& execution = {});

// A lower bound on the largest eigenvalue, which is within `residual` of some
// eigenvalue.
struct RitzValue {
  double value = 0;
  double residual = 0;
  int steps = 0;
};

// The Lanczos iteration from `start`, until `is_done` accepts a value. It keeps
// three vectors: losing orthogonality repeats the extreme eigenvalue, but does
// not move it (Paige 1980). `is_done` is asked each time the steps have grown
// by a thirty-second.
RitzValue largest_eigenvalue(
    const std::function<Vector(const Vector&)>& apply, Vector start,
    const std::function<bool(const RitzValue&)>& is_done);

}  // namespace ergodic
