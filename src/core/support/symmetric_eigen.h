// Extreme eigenvalues of symmetric matrices and operators.
#pragma once

#include <functional>

#include "core/support/dense.h"

namespace ergodic {

// The largest eigenvalue in absolute value, by Eigen.
double symmetric_radius(const Matrix& symmetric);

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
// by a thirty-second. A restarted solver keeps dozens of vectors, and cannot
// judge a residual against the gap or against the work that is left.
RitzValue largest_eigenvalue(
    const std::function<Vector(const Vector&)>& apply, Vector start,
    const std::function<bool(const RitzValue&)>& is_done);

}  // namespace ergodic
