#include "core/solve/gth.h"

#include <algorithm>
#include <utility>

namespace ergodic {
namespace {

using Eigen::Index;

// Ranges are halved until they are this short, so that most work is in large
// products whatever the size of the caches.
constexpr Index kLeaf = 8;
// The most rows or columns to work on between two chances to be interrupted.
constexpr Index kBand = 504;

Index middle_of(Index first, Index last) {
  return first + (last - first + 2 * kLeaf - 1) / (2 * kLeaf) * kLeaf;
}

}  // namespace

Gth::Gth(Matrix rates, Vector exits, const Execution& execution)
    : factors_(std::move(rates)), exits_(std::move(exits)) {
  factor_rows(0, factors_.rows(), execution);
}

// The rows from `first` up to `last` already lack every earlier state.
void Gth::factor_rows(Index first, Index last, const Execution& execution) {
  const Index n = factors_.rows();
  if (last - first <= kLeaf) {
    factor_few_rows(first, last);
    execution.report(static_cast<double>(last) / static_cast<double>(n + 1));
    return;
  }
  const Index middle = middle_of(first, last);
  const Index done = middle - first;
  factor_rows(first, middle, execution);

  for (Index top = middle; top < last; top += kBand) {
    const Index height = std::min(kBand, last - top);
    const RangeWatch watch;
    carry_rates(top, height, first, middle);
    add_product(factors_.block(top, first, height, done),
                factors_.block(first, middle, done, n - middle),
                factors_.block(top, middle, height, n - middle));
    for (Index i = top; i < top + height; ++i) {
      exits_[i] +=
          factors_.row(i).segment(first, done).dot(exits_.segment(first, done));
    }
    if (watch.tripped()) in_range_ = false;
    execution.report(static_cast<double>(middle) / static_cast<double>(n));
  }
  factor_rows(middle, last, execution);
}

void Gth::factor_few_rows(Index first, Index last) {
  const Index n = factors_.rows();
  const RangeWatch watch;
  for (Index i = first; i < last; ++i) {
    for (Index k = first; k < i; ++k) {
      const double rate = factors_(i, k);
      if (rate == 0) continue;
      factors_.row(i).tail(n - k - 1) += rate * factors_.row(k).tail(n - k - 1);
      exits_[i] += rate * exits_[k];
    }
    const double pivot = factors_.row(i).tail(n - i - 1).sum() + exits_[i];
    factors_(i, i) = pivot;
    if (pivot > 0) {
      factors_.row(i).tail(n - i - 1) /= pivot;
      exits_[i] /= pivot;
    } else {
      in_range_ = false;
    }
  }
  if (watch.tripped()) in_range_ = false;
}

// In `height` rows from `top`, passes the rate into each of the removed states
// from `first` up to `last` on to the later ones among them.
void Gth::carry_rates(Index top, Index height, Index first, Index last) {
  if (last - first <= kLeaf) {
    for (Index i = top; i < top + height; ++i) {
      double* row = &factors_(i, 0);
      for (Index k = first; k < last; ++k) {
        const double rate = row[k];
        const double* stationary = &factors_(k, 0);
        for (Index j = k + 1; j < last; ++j) row[j] += rate * stationary[j];
      }
    }
    return;
  }
  const Index middle = middle_of(first, last);
  carry_rates(top, height, first, middle);
  add_product(factors_.block(top, first, height, middle - first),
              factors_.block(first, middle, middle - first, last - middle),
              factors_.block(top, middle, height, last - middle));
  carry_rates(top, height, middle, last);
}

Vector Gth::solve(Vector b) const {
  const Index n = factors_.rows();
  for (Index i = 0; i < n; ++i) {
    b[i] = (b[i] + factors_.row(i).head(i).dot(b.head(i))) / factors_(i, i);
  }
  for (Index i = n - 1; i >= 0; --i) {
    b[i] += factors_.row(i).tail(n - i - 1).dot(b.tail(n - i - 1));
  }
  return b;
}

Vector Gth::solve_left(Vector b) const {
  const Index n = factors_.rows();
  for (Index i = 0; i < n; ++i) {
    b.tail(n - i - 1) += b[i] * factors_.row(i).tail(n - i - 1).transpose();
  }
  for (Index i = n - 1; i >= 0; --i) {
    b[i] /= factors_(i, i);
    b.head(i) += b[i] * factors_.row(i).head(i).transpose();
  }
  return b;
}

ExtendedVector Gth::solve(ExtendedVector b) const {
  const Index n = factors_.rows();
  for (Index i = 0; i < n; ++i) {
    for (Index k = 0; k < i; ++k) b[i] += factors_(i, k) * b[k];
    b[i] = b[i] / factors_(i, i);
  }
  for (Index i = n - 1; i >= 0; --i) {
    for (Index j = i + 1; j < n; ++j) b[i] += factors_(i, j) * b[j];
  }
  return b;
}

ExtendedVector Gth::solve_left(ExtendedVector b) const {
  const Index n = factors_.rows();
  for (Index i = 0; i < n; ++i) {
    for (Index j = i + 1; j < n; ++j) b[j] += b[i] * factors_(i, j);
  }
  for (Index i = n - 1; i >= 0; --i) {
    b[i] = b[i] / factors_(i, i);
    for (Index k = 0; k < i; ++k) b[k] += b[i] * factors_(i, k);
  }
  return b;
}

Matrix Gth::solve_columns(Matrix b, const Execution& execution) const {
  for (Index left = 0; left < b.cols(); left += kBand) {
    execution.report(static_cast<double>(left) / static_cast<double>(b.cols()));
    MatrixSpan band = b.middleCols(left, std::min(kBand, b.cols() - left));
    sweep_down(0, factors_.rows(), band);
    sweep_up(0, factors_.rows(), band);
  }
  return b;
}

void Gth::sweep_down(Index first, Index last, MatrixSpan& b) const {
  if (last - first <= kLeaf) {
    for (Index i = first; i < last; ++i) {
      for (Index k = first; k < i; ++k) b.row(i) += factors_(i, k) * b.row(k);
      b.row(i) /= factors_(i, i);
    }
    return;
  }
  const Index middle = middle_of(first, last);
  sweep_down(first, middle, b);
  add_product(factors_.block(middle, first, last - middle, middle - first),
              b.middleRows(first, middle - first),
              b.middleRows(middle, last - middle));
  sweep_down(middle, last, b);
}

void Gth::sweep_up(Index first, Index last, MatrixSpan& b) const {
  if (last - first <= kLeaf) {
    for (Index i = last - 1; i >= first; --i) {
      for (Index j = i + 1; j < last; ++j)
        b.row(i) += factors_(i, j) * b.row(j);
    }
    return;
  }
  const Index middle = middle_of(first, last);
  sweep_up(middle, last, b);
  add_product(factors_.block(first, middle, middle - first, last - middle),
              b.middleRows(middle, last - middle),
              b.middleRows(first, middle - first));
  sweep_up(first, middle, b);
}

}  // namespace ergodic
