#include "core/support/real_arnoldi.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/hessenberg.h"
#include "core/support/vector_product.h"

namespace ergodic {

RealArnoldi::RealArnoldi(RealOperator apply, const Vector& start, int most)
    : apply_(std::move(apply)),
      basis_(std::min<Eigen::Index>(most, start.size()), start.size()),
      hessenberg_(Matrix::Zero(basis_.rows() + 1, basis_.rows())),
      next_(start.normalized()) {}

void RealArnoldi::extend(int steps) {
  // What is left of a vector counts as rounding below this share of it.
  constexpr double kInvariant = 1e-15;
  while (steps_ < steps && !is_finished()) {
    basis_.row(steps_++) = next_;
    next_ = apply_(next_);
    const double whole = next_.norm();
    // Gram-Schmidt keeps the basis orthogonal only if it is done twice.
    for (int pass = 0; pass < 2; ++pass) {
      const Vector along = times_vector(basis_.topRows(steps_), next_);
      add_rows(basis_.topRows(steps_), -along, next_);
      hessenberg_.col(steps_ - 1).head(steps_) += along;
    }
    const double link = next_.norm();
    invariant_ = !(link > kInvariant * whole);
    if (invariant_) break;
    hessenberg_(steps_, steps_ - 1) = link;
    next_ /= link;
  }
  values_ = hessenberg_eigenvalues(hessenberg_.topLeftCorner(steps_, steps_));
}

// h |u_m| is the product of the links over that of the distances from z to the
// eigenvalues of H. So it peaks beside one of those, or where they are few.
double RealArnoldi::chance_of_missing(double radius) const {
  constexpr int kEvenPoints = 64;
  constexpr double kPi = 3.14159265358979323846;
  std::vector<double> angles;
  for (int k = 0; k <= kEvenPoints; ++k)
    angles.push_back(kPi * k / kEvenPoints);
  for (const std::complex<double> value : values_) {
    if (value.imag() > 0) angles.push_back(std::arg(value));
  }
  double highest = -HUGE_VAL;
  for (const double angle : angles) {
    const std::complex<double> z = std::polar(radius, angle);
    double sum = 0;
    for (int k = 0; k < steps_; ++k) {
      const double link = hessenberg_(k + 1, k);
      sum += std::log(link * link / std::norm(z - values_[k])) / 2;
    }
    if (std::isnan(sum)) return HUGE_VAL;
    highest = std::max(highest, sum);
  }
  return std::sqrt(next_.size()) * std::exp(highest);
}

double RealArnoldi::chance_from_rounding(double radius, double rounding) const {
  constexpr int kOutermost = 32;
  const Matrix h = hessenberg_.topLeftCorner(steps_, steps_);
  double longest = 0;
  for (int k = 0; k < std::min(steps_, kOutermost); ++k) {
    if (values_[k].imag() < 0) continue;
    const double length =
        resolvent_length(h, std::polar(radius, std::arg(values_[k])));
    if (std::isnan(length)) return HUGE_VAL;
    longest = std::max(longest, length);
  }
  return std::sqrt(next_.size()) * rounding * longest;
}

}  // namespace ergodic
