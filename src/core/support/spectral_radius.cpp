#include "core/support/spectral_radius.h"

#include <algorithm>
#include <cmath>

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
    const double size =
        std::sqrt(symmetric_radius(product(a, a.transpose(), execution)));
    least = std::min(least, std::ldexp(std::log(size + error), -level));
    if (size < 100 * error) break;
    error = (2 * size + error) * error + rounding * size * size;
    a = product(a, a, execution);
  }
  return least;
}

}  // namespace ergodic
