// The Arnoldi (1951) iteration on a real operator, with a test that it has
// missed no eigenvalue.
//
// After m steps from v, A V = V H + h w e_m' + E, where E is rounding. If y is
// a left eigenvector of length one with the eigenvalue z, and (z I - H) u =
// e_1, then |y' v| <= h |u_m| + |E| |u|. That holds however far A is from
// normal. So where the right side is tiny, an eigenvalue can lie only if its y
// is all but orthogonal to v. For a random v, sqrt(n) |y' v| is under t with a
// chance of about t. Outside a circle round the eigenvalues of H, the right
// side is largest on the circle.
#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "core/support/dense.h"

namespace ergodic {

using RealOperator = std::function<Vector(const Vector&)>;

class RealArnoldi {
 public:
  // It will take at most `most` steps, and holds as many vectors.
  RealArnoldi(RealOperator apply, const Vector& start, int most);

  // Goes on to `steps` steps in all, unless it is finished before.
  void extend(int steps);
  int steps() const { return steps_; }
  // Has it taken all its steps, or spanned an invariant space?
  bool is_finished() const { return invariant_ || steps_ == basis_.rows(); }

  // The eigenvalues of H by falling modulus; none if they could not be found.
  const std::vector<std::complex<double>>& values() const { return values_; }

  // The two terms above, times sqrt(n), at their largest on a circle of
  // `radius`, which exceeds every one of values(). The first falls with further
  // steps. The second, for an |E| of `rounding`, is large if the outermost
  // eigenvalues are ill-conditioned.
  double chance_of_missing(double radius) const;
  double chance_from_rounding(double radius, double rounding) const;

 private:
  RealOperator apply_;
  // A vector to a row.
  Matrix basis_;
  // H, and under it the row of h.
  Matrix hessenberg_;
  Vector next_;
  int steps_ = 0;
  bool invariant_ = false;
  std::vector<std::complex<double>> values_;
};

}  // namespace ergodic
