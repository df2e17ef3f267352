// The Arnoldi iteration: approximate eigenvalues of an operator that need not
// be symmetric, the largest in modulus first. Unlike a restarted solver it
// reports every Ritz value, converged or not, because the unconverged ones say
// where eigenvalues may still hide.
#pragma once

#include <Eigen/Core>
#include <complex>
#include <functional>
#include <vector>

namespace ergodic {

using Complex = std::complex<double>;
using ComplexVector = Eigen::VectorXcd;
using ComplexOperator = std::function<ComplexVector(const ComplexVector&)>;

// `value` is an eigenvalue of an operator within `residual` of the given one.
struct RitzPair {
  Complex value;
  double residual = 0;
  // The eigenvector, in the basis of the iteration.
  ComplexVector coordinates;
};

class Arnoldi {
 public:
  // Takes `steps` steps from `start`, or fewer if they span an invariant space.
  // On vectors of length n that is 2 n steps^2 complex multiply-adds.
  Arnoldi(const ComplexOperator& apply, const ComplexVector& start, int steps);

  // By falling modulus. Empty if a number left the range of a double.
  const std::vector<RitzPair>& pairs() const { return pairs_; }
  // Of length one.
  ComplexVector eigenvector(const RitzPair& pair) const;

 private:
  Eigen::MatrixXcd basis_;
  std::vector<RitzPair> pairs_;
};

}  // namespace ergodic
