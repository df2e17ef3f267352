#include "core/support/spectral_radius.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/support/hessenberg.h"
#include "core/support/product.h"
#include "core/support/symmetric_eigen.h"

namespace ergodic {

double log_radius(Matrix a, const Execution& execution) {
  constexpr int kMaxLevel = 50;
  double size = a.norm();
  // log |A^k| / k, at k = 2^level.
  double rate = std::log(size);
  for (int level = 1; size > 0; ++level) {
    a /= size;
    Matrix square = product(a, a, execution);
    size = square.norm();
    const double change = std::ldexp(std::log(size), -level);
    rate += change;
    // A matrix whose square is c times itself has only the eigenvalues c and 0,
    // so the changes to come are halves of each other, and add up to this one.
    const double factor = square.cwiseProduct(a).sum();
    if (level == kMaxLevel || (square - factor * a).norm() <= 1e-14 * size) {
      return rate + change;
    }
    a.swap(square);
  }
  return -HUGE_VAL;
}

double log_radius_bound(Matrix a, const Execution& execution) {
  constexpr int kMaxLevel = 20;
  const double rounding = 1e-15 * static_cast<double>(a.rows());
  double error = rounding;
  double least = 0;
  for (int level = 0; level <= kMaxLevel; ++level) {
    const double size = std::sqrt(
        symmetric_radius(product(a, a.transpose(), execution), execution));
    least = std::min(least, std::ldexp(std::log(size + error), -level));
    if (size < 100 * error) break;
    error = (2 * size + error) * error + rounding * size * size;
    a = product(a, a, execution);
  }
  return least;
}

Vector eigenvalue_moduli(Matrix a, bool symmetric, const Execution& execution) {
  if (symmetric) {
    return symmetric_eigenvalues(std::move(a), execution).cwiseAbs();
  }
  // A slow chain has all its eigenvalues near one. The shift spreads them.
  const double shift = a.diagonal().mean();
  a.diagonal().array() -= shift;
  Vector moduli(a.rows());
  const auto half = [&execution](double done) {
    return Execution{1, [&execution, done](double share) {
                       execution.report(done + share / 2);
                     }};
  };
  const auto values =
      hessenberg_eigenvalues(hessenberg_form(std::move(a), half(0)), half(0.5));
  if (values.empty()) {
    throw std::runtime_error("The eigenvalues did not converge.");
  }
  std::transform(values.begin(), values.end(), moduli.data(),
                 [shift](auto value) { return std::abs(value + shift); });
  return moduli;
}

}  // namespace ergodic
