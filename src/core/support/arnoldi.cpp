#include "core/support/arnoldi.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace ergodic {

Arnoldi::Arnoldi(const ComplexOperator& apply, const ComplexVector& start,
                 int steps)
    : basis_(start.size(), steps) {
  // What is left of a vector counts as rounding below this share of it.
  constexpr double kInvariant = 1e-15;
  Eigen::MatrixXcd hessenberg = Eigen::MatrixXcd::Zero(steps, steps);
  ComplexVector next = start;
  double link = next.norm();
  int size = 0;
  while (size < steps) {
    if (size > 0) hessenberg(size, size - 1) = link;
    basis_.col(size) = next / link;
    next = apply(basis_.col(size++));
    const double whole = next.norm();
    if (!std::isfinite(whole)) return;
    // Gram-Schmidt keeps the basis orthogonal only if it is done twice.
    for (int pass = 0; pass < 2; ++pass) {
      const ComplexVector along = basis_.leftCols(size).adjoint() * next;
      next.noalias() -= basis_.leftCols(size) * along;
      hessenberg.col(size - 1).head(size) += along;
    }
    link = next.norm();
    if (link <= kInvariant * whole) break;
  }
  const Eigen::ComplexEigenSolver<Eigen::MatrixXcd> solver(
      hessenberg.topLeftCorner(size, size));
  if (solver.info() != Eigen::Success) return;
  const double rounding = 1e-16 * hessenberg.cwiseAbs().maxCoeff();
  for (int k = 0; k < size; ++k) {
    const ComplexVector coordinates = solver.eigenvectors().col(k);
    pairs_.push_back({solver.eigenvalues()[k],
                      link * std::abs(coordinates[size - 1]) + rounding,
                      coordinates});
  }
  std::sort(pairs_.begin(), pairs_.end(),
            [](const RitzPair& a, const RitzPair& b) {
              return std::abs(a.value) > std::abs(b.value);
            });
}

ComplexVector Arnoldi::eigenvector(const RitzPair& pair) const {
  return basis_.leftCols(pair.coordinates.size()) * pair.coordinates;
}

}  // namespace ergodic
