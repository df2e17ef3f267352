#include "core/support/arnoldi.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

namespace ergodic {
namespace {

// The length of u with (z I - h) u = e_1, for a Hessenberg matrix without a
// zero on its subdiagonal.
double resolvent_length(const Matrix& h, Complex z) {
  const Eigen::Index n = h.rows();
  Vector real = Vector::Unit(n, n - 1);
  Vector imaginary = Vector::Zero(n);
  for (Eigen::Index i = n - 1;; --i) {
    const auto row = h.row(i).tail(n - i);
    const Complex rest =
        z * Complex(real[i], imaginary[i]) -
        Complex(row.dot(real.tail(n - i)), row.dot(imaginary.tail(n - i)));
    if (i == 0) {
      return std::hypot(real.norm(), imaginary.norm()) / std::abs(rest);
    }
    const Complex entry = rest / h(i, i - 1);
    real[i - 1] = entry.real();
    imaginary[i - 1] = entry.imag();
    if (const double size = std::abs(entry); size > 1e50) {
      real /= size;
      imaginary /= size;
    }
  }
}

}  // namespace

template <typename Scalar>
Arnoldi<Scalar>::Arnoldi(std::function<Column(const Column&)> apply,
                         const Column& start, int most)
    : basis_(start.size(), std::min<Eigen::Index>(most, start.size())),
      hessenberg_(Columns::Zero(basis_.cols() + 1, basis_.cols())),
      apply_(std::move(apply)),
      next_(start.normalized()) {}

template <typename Scalar>
bool Arnoldi<Scalar>::iterate(int steps) {
  // What is left of a vector counts as rounding below this share of it.
  constexpr double kInvariant = 1e-15;
  while (steps_ < steps && !is_finished()) {
    basis_.col(steps_++) = next_;
    next_ = apply_(next_);
    const double whole = next_.norm();
    // Gram-Schmidt keeps the basis orthogonal only if it is done twice.
    for (int pass = 0; pass < 2; ++pass) {
      const Column along = basis_.leftCols(steps_).adjoint() * next_;
      next_.noalias() -= basis_.leftCols(steps_) * along;
      hessenberg_.col(steps_ - 1).head(steps_) += along;
    }
    const double link = next_.norm();
    invariant_ = !(link > kInvariant * whole);
    if (!std::isfinite(whole)) return false;
    if (invariant_) break;
    hessenberg_(steps_, steps_ - 1) = link;
    next_ /= link;
  }
  return true;
}

template class Arnoldi<double>;
template class Arnoldi<Complex>;

RitzPairs::RitzPairs(const ComplexOperator& apply, const ComplexVector& start,
                     int steps)
    : Arnoldi(apply, start, steps) {
  if (!iterate(steps)) return;
  const int size = this->steps();
  Eigen::ComplexSchur<Columns> schur;
  schur.computeFromHessenberg(Columns(hessenberg_.topLeftCorner(size, size)),
                              Columns(Columns::Identity(size, size)));
  if (schur.info() != Eigen::Success) return;
  const Columns& t = schur.matrixT();
  const double link = hessenberg_(size, size - 1).real();
  const double rounding = 1e-16 * hessenberg_.cwiseAbs().maxCoeff();
  for (int k = 0; k < size; ++k) {
    // An eigenvector of the triangle, by back substitution.
    ComplexVector own = ComplexVector::Unit(size, k);
    for (int i = k - 1; i >= 0; --i) {
      const Complex apart = t(k, k) - t(i, i);
      own[i] = t.row(i).transpose().cwiseProduct(own).sum() /
               (apart == 0.0 ? rounding : apart);
    }
    const ComplexVector coordinates = (schur.matrixU() * own).normalized();
    pairs_.push_back({t(k, k),
                      link * std::abs(coordinates[size - 1]) + rounding,
                      coordinates});
  }
  std::sort(pairs_.begin(), pairs_.end(),
            [](const RitzPair& a, const RitzPair& b) {
              return std::abs(a.value) > std::abs(b.value);
            });
}

ComplexVector RitzPairs::eigenvector(const RitzPair& pair) const {
  return basis_.leftCols(pair.coordinates.size()) * pair.coordinates;
}

void RitzValues::extend(int steps) {
  values_.clear();
  if (!iterate(steps)) return;
  const int size = this->steps();
  const Columns h = hessenberg_.topLeftCorner(size, size);
  Eigen::RealSchur<Columns> schur;
  if (schur.computeFromHessenberg(h, h, false).info() != Eigen::Success) return;
  // Each conjugate pair is a block of two rows on the diagonal.
  const Columns& t = schur.matrixT();
  for (int k = 0; k < size; ++k) {
    if (k + 1 == size || t(k + 1, k) == 0) {
      values_.emplace_back(t(k, k));
      continue;
    }
    const double half = (t(k, k) - t(k + 1, k + 1)) / 2;
    const Complex root =
        std::sqrt(Complex(half * half + t(k + 1, k) * t(k, k + 1)));
    values_.push_back(t(k, k) - half + root);
    values_.push_back(t(k, k) - half - root);
    ++k;
  }
  std::stable_sort(values_.begin(), values_.end(), [](Complex a, Complex b) {
    return std::norm(a) > std::norm(b);
  });
}

// h |u_m| is the product of the links over that of the distances from z to the
// eigenvalues of H. So it peaks beside one of those, or where they are few.
double RitzValues::chance_of_missing(double radius) const {
  constexpr int kEvenPoints = 64;
  constexpr double kPi = 3.14159265358979323846;
  std::vector<double> angles;
  for (int k = 0; k <= kEvenPoints; ++k)
    angles.push_back(kPi * k / kEvenPoints);
  for (const Complex value : values_) {
    if (value.imag() > 0) angles.push_back(std::arg(value));
  }
  double highest = -HUGE_VAL;
  for (const double angle : angles) {
    const Complex z = std::polar(radius, angle);
    double sum = 0;
    for (int k = 0; k < steps(); ++k) {
      const double link = hessenberg_(k + 1, k);
      sum += std::log(link * link / std::norm(z - values_[k])) / 2;
    }
    if (std::isnan(sum)) return HUGE_VAL;
    highest = std::max(highest, sum);
  }
  return std::sqrt(basis_.rows()) * std::exp(highest);
}

double RitzValues::chance_from_rounding(double radius, double rounding) const {
  constexpr int kOutermost = 32;
  const Matrix h = hessenberg_.topLeftCorner(steps(), steps());
  double longest = 0;
  for (int k = 0; k < std::min(steps(), kOutermost); ++k) {
    if (values_[k].imag() < 0) continue;
    const double length =
        resolvent_length(h, std::polar(radius, std::arg(values_[k])));
    if (std::isnan(length)) return HUGE_VAL;
    longest = std::max(longest, length);
  }
  return std::sqrt(basis_.rows()) * rounding * longest;
}

}  // namespace ergodic
