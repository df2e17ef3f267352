// The Arnoldi (1951) iteration: approximate eigenvalues of an operator that
// need not be symmetric. Eigen solves the small problem that it leaves.
//
// It is our own for accuracy. A restarted solver keeps only the values that
// have converged, and where eigenvalues fill a disc those are often not the
// outermost: see tools/bench/spectral_gaps.R. The values that have not
// converged say where an eigenvalue may still hide.
#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "core/support/dense.h"

namespace ergodic {

using Complex = std::complex<double>;
using ComplexVector = Eigen::VectorXcd;
using ComplexOperator = std::function<ComplexVector(const ComplexVector&)>;

// After m steps from v, A V = V H + h w e_m' + E, where E is rounding.
template <typename Scalar>
class Arnoldi {
 public:
  using Column = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;
  using Columns = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

  // It will take at most `most` steps, and holds as many vectors.
  Arnoldi(std::function<Column(const Column&)> apply, const Column& start,
          int most);

  int steps() const { return steps_; }
  // Has it taken all its steps, or spanned an invariant space?
  bool is_finished() const { return invariant_ || steps_ == basis_.cols(); }

 protected:
  // Goes on to `steps` steps in all, unless it is finished before. On vectors
  // of length n they take 2 n steps^2 multiply-adds. False if a number left the
  // range of a double.
  bool iterate(int steps);

  Columns basis_;
  // H, and under it the row of h.
  Columns hessenberg_;

 private:
  std::function<Column(const Column&)> apply_;
  Column next_;
  int steps_ = 0;
  bool invariant_ = false;
};

// `value` is an eigenvalue of an operator within `residual` of the given one.
struct RitzPair {
  Complex value;
  double residual = 0;
  // The eigenvector, in the basis of the iteration.
  ComplexVector coordinates;
};

// The eigenvalues and eigenvectors that a fixed number of steps give.
class RitzPairs : Arnoldi<Complex> {
 public:
  RitzPairs(const ComplexOperator& apply, const ComplexVector& start,
            int steps);

  // By falling modulus; none if they could not be found.
  const std::vector<RitzPair>& pairs() const { return pairs_; }
  // Of length one.
  ComplexVector eigenvector(const RitzPair& pair) const;

 private:
  std::vector<RitzPair> pairs_;
};

// The eigenvalues of a real operator, with a test that none has been missed.
//
// If y is a left eigenvector of length one with the eigenvalue z, and
// (z I - H) u = e_1, then |y' v| <= h |u_m| + |E| |u|. That holds however far A
// is from normal. So where the right side is tiny, an eigenvalue can lie only
// if its y is all but orthogonal to v. For a random v, sqrt(n) |y' v| is under
// t with a chance of about t. Outside a circle round the eigenvalues of H, the
// right side is largest on the circle.
class RitzValues : public Arnoldi<double> {
 public:
  using Arnoldi::Arnoldi;

  // Goes on to `steps` steps in all, and finds the values afresh.
  void extend(int steps);
  // The eigenvalues of H by falling modulus; none if they could not be found.
  const std::vector<Complex>& values() const { return values_; }

  // The two terms above, times sqrt(n), at their largest on a circle of
  // `radius`, which exceeds every one of values(). The first falls with further
  // steps. The second, for an |E| of `rounding`, is large if the outermost
  // eigenvalues are ill-conditioned.
  double chance_of_missing(double radius) const;
  double chance_from_rounding(double radius, double rounding) const;

 private:
  std::vector<Complex> values_;
};

}  // namespace ergodic
