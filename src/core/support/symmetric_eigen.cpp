#include "core/support/symmetric_eigen.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/support/product.h"

namespace ergodic {
namespace {

using Solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

// The largest eigenvalue of a tridiagonal matrix, by bisection: x is above it
// if x I minus the matrix has positive pivots.
double top_eigenvalue(const std::vector<double>& diagonal,
                      const std::vector<double>& links) {
  const auto is_above = [&](double x) {
    double pivot = x - diagonal[0];
    for (std::size_t j = 1; j < diagonal.size() && pivot > 0; ++j) {
      pivot = x - diagonal[j] - links[j - 1] * (links[j - 1] / pivot);
    }
    return pivot > 0;
  };
  double lower = *std::max_element(diagonal.begin(), diagonal.end());
  double upper = lower + 2 * *std::max_element(links.begin(), links.end());
  for (int halvings = 0; halvings < 100; ++halvings) {
    const double middle = (lower + upper) / 2;
    if (!(lower < middle && middle < upper)) break;
    (is_above(middle) ? upper : lower) = middle;
  }
  return lower;
}

// The last of `links` leads out of the tridiagonal matrix.
RitzValue top_ritz_value(const std::vector<double>& diagonal,
                         const std::vector<double>& links) {
  const int m = static_cast<int>(diagonal.size());
  const double value = top_eigenvalue(diagonal, links);
  // The residual needs the last entry of the eigenvector. The recurrence runs
  // from there, the direction in which it grows and is stable.
  double entry = 1;
  double next = 0;
  double squares = 1;
  for (int j = m - 1; j > 0 && squares < 1e100; --j) {
    const double before =
        ((value - diagonal[j]) * entry - links[j] * next) / links[j - 1];
    next = std::exchange(entry, before);
    squares += entry * entry;
  }
  return {value, links.back() / std::sqrt(squares), m};
}

}  // namespace

Vector symmetric_eigenvalues(Matrix symmetric, const Execution& execution) {
  const Eigen::Index n = symmetric.rows();
  // Eigen's tridiagonal solver judges what is negligible on a scale of one.
  const double scale = symmetric.cwiseAbs().maxCoeff();
  if (scale == 0) return Vector::Zero(n);
  symmetric /= scale;
  Vector links(n - 1);
  for (Eigen::Index k = 0; k < n - 1; ++k) {
    // The reflection I - v v' leaves one entry of this row past the diagonal.
    const Eigen::Index m = n - k - 1;
    Vector v = symmetric.row(k).tail(m).transpose();
    const double size = links[k] = v.norm();
    if (size < 1e-100) continue;
    v[0] += std::copysign(size, v[0]);
    v /= std::sqrt(size * std::abs(v[0]));
    MatrixSpan rest = symmetric.bottomRightCorner(m, m);
    Vector w = rest.selfadjointView<Eigen::Upper>() * v;
    w -= 0.5 * w.dot(v) * v;
    rest.selfadjointView<Eigen::Upper>().rankUpdate(v, w, -1);
    execution.report(static_cast<double>(k) / static_cast<double>(n));
  }
  Solver solver;
  solver.computeFromTridiagonal(symmetric.diagonal(), links,
                                Eigen::EigenvaluesOnly);
  return scale * solver.eigenvalues();
}

double symmetric_radius(Matrix symmetric, const Execution& execution) {
  return symmetric_eigenvalues(std::move(symmetric), execution)
      .cwiseAbs()
      .maxCoeff();
}

RitzValue largest_eigenvalue(
    const std::function<Vector(const Vector&)>& apply, Vector start,
    const std::function<bool(const RitzValue&)>& is_done) {
  Vector now = std::move(start);
  now.normalize();
  Vector before = Vector::Zero(now.size());
  std::vector<double> diagonal;
  std::vector<double> links;
  for (int step = 1, next_check = 1;; ++step) {
    Vector next = apply(now);
    if (step > 1) next -= links.back() * before;
    diagonal.push_back(next.dot(now));
    next -= diagonal.back() * now;
    links.push_back(next.norm());
    const bool exhausted = !(links.back() > 1e-14 * std::abs(diagonal[0]));
    if (exhausted || step == next_check) {
      next_check += 1 + step / 32;
      const RitzValue ritz = top_ritz_value(diagonal, links);
      if (is_done(ritz) || exhausted) return ritz;
    }
    before.swap(now);
    now = next / links.back();
  }
}

}  // namespace ergodic
