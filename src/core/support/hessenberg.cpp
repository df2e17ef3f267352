#include "core/support/hessenberg.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/vector_product.h"

namespace ergodic {
namespace {

using Eigen::Index;
using Complex = std::complex<double>;

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// The first row of the unreduced block that ends at row `last`.
Index block_start(const Matrix& h, Index last) {
  Index first = last;
  while (first > 0 && std::abs(h(first, first - 1)) > kEpsilon) --first;
  return first;
}

// The two eigenvalues of the block whose corner is at row and column `at`.
std::pair<Complex, Complex> pair_at(const Matrix& h, Index at) {
  const double mean = (h(at, at) + h(at + 1, at + 1)) / 2;
  const double half = (h(at, at) - h(at + 1, at + 1)) / 2;
  const Complex root =
      std::sqrt(Complex(half * half + h(at, at + 1) * h(at + 1, at)));
  return {mean + root, mean - root};
}

// Applies to both sides of the block from `first` to `last` the reflection of
// the kSize rows from `at` that leaves `x` with its first entry alone.
template <int kSize>
void reflect(Matrix& h, Index first, Index last, Index at,
             Eigen::Matrix<double, kSize, 1> x) {
  const double size = std::copysign(x.norm(), x[0]);
  if (size == 0) return;
  x[0] += size;
  const Eigen::Matrix<double, kSize, 1> v = x / x[0];
  const Eigen::Matrix<double, kSize, 1> w = x / size;
  if (at > first) {
    h.block<kSize, 1>(at, at - 1).setZero();
    h(at, at - 1) = -size;
  }
  const auto apply = [&v, &w](double* entry, Index step, Index next, Index n) {
    const double v1 = v[1];
    const double v2 = v[kSize - 1];
    const double w0 = w[0];
    const double w1 = w[1];
    const double w2 = w[kSize - 1];
    for (; n > 0; --n, entry += next) {
      double sum = entry[0] + v1 * entry[step];
      if constexpr (kSize == 3) {
        sum += v2 * entry[2 * step];
        entry[2 * step] -= sum * w2;
      }
      entry[0] -= sum * w0;
      entry[step] -= sum * w1;
    }
  };
  apply(&h(at, at), h.cols(), 1, last - at + 1);
  apply(&h(first, at), 1, h.cols(), std::min(at + 3, last) - first + 1);
}

// One step with the `shifts`, which are both real or are conjugates.
void double_shift_step(Matrix& h, Index first, Index last,
                       const std::pair<Complex, Complex>& shifts) {
  const auto top = h.block<3, 2>(first, first);
  const Complex a = top(0, 0) - shifts.first;
  const Complex b = top(0, 0) - shifts.second;
  reflect<3>(h, first, last, first,
             {(a * b).real() + top(0, 1) * top(1, 0),
              top(1, 0) * (a + top(1, 1) - shifts.second).real(),
              top(1, 0) * top(2, 1)});
  for (Index at = first + 1; at + 2 <= last; ++at) {
    reflect<3>(h, first, last, at, h.block<3, 1>(at, at - 1));
  }
  reflect<2>(h, first, last, last - 1, h.block<2, 1>(last - 1, last - 2));
}

}  // namespace

Matrix hessenberg_form(Matrix a, const Execution& execution) {
  const Index n = a.rows();
  for (Index k = 0; k + 2 < n; ++k) {
    execution.report(static_cast<double>(k) / static_cast<double>(n));
    // The reflection I - v v' leaves one entry of column k below the diagonal.
    const Index m = n - k - 1;
    Vector v = a.col(k).tail(m);
    const double size = std::copysign(v.norm(), v[0]);
    a.col(k).tail(m).setZero();
    if (std::abs(size) < 1e-100) continue;
    a(k + 1, k) = -size;
    v[0] += size;
    v /= std::sqrt(size * v[0]);
    Vector above = Vector::Zero(m);
    add_rows(a.bottomRightCorner(m, m), v, above);
    // Both sides are applied to a row while it is in the cache.
    for (Index i = 0; i < n; ++i) {
      auto row = a.row(i).tail(m);
      if (i > k) row -= v[i - k - 1] * above.transpose();
      row -= row.dot(v) * v.transpose();
    }
  }
  return a;
}

std::vector<Complex> hessenberg_eigenvalues(Matrix h,
                                            const Execution& execution) {
  constexpr int kMaxSteps = 100;
  if (!h.allFinite()) return {};
  const double scale = std::max(h.cwiseAbs().maxCoeff(), 1e-300);
  h /= scale;
  std::vector<Complex> values;
  int steps = 0;
  for (Index last = h.rows() - 1; last >= 0;) {
    const Index first = block_start(h, last);
    if (first > 0) h(first, first - 1) = 0;
    if (first == last) {
      values.emplace_back(scale * h(last, last));
    } else if (first == last - 1) {
      const auto [one, other] = pair_at(h, first);
      values.insert(values.end(), {scale * one, scale * other});
    } else {
      if (++steps > kMaxSteps) return {};
      execution.report(static_cast<double>(values.size()) /
                       static_cast<double>(h.rows()));
      // Shifts from the corner can stall, as on a cyclic permutation.
      const Complex aside =
          h(last, last) + std::polar(std::abs(h(last, last - 1)), 0.1 * steps);
      double_shift_step(h, first, last,
                        steps % 10 == 0 ? std::pair(aside, std::conj(aside))
                                        : pair_at(h, last - 1));
      continue;
    }
    last = first - 1;
    steps = 0;
  }
  std::sort(values.begin(), values.end(),
            [](Complex a, Complex b) { return std::abs(a) > std::abs(b); });
  return values;
}

// Hyman's recurrence: from a last entry of one, each row gives the entry before
// it, and the first row the scale.
double resolvent_length(const Matrix& h, Complex z) {
  const Index n = h.rows();
  Vector real = Vector::Unit(n, n - 1);
  Vector imaginary = Vector::Zero(n);
  for (Index i = n - 1;; --i) {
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

}  // namespace ergodic
