#include "core/support/symmetric_eigen.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace ergodic {
namespace {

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

double symmetric_radius(const Matrix& symmetric) {
  // The solver judges what is negligible on a scale of one. In two steps, none
  // of its code for eigenvectors is compiled.
  const double scale = symmetric.cwiseAbs().maxCoeff();
  if (scale == 0 || symmetric.rows() == 1) return scale;
  const Eigen::Tridiagonalization<Eigen::MatrixXd> reduced(symmetric / scale);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(reduced.diagonal(), reduced.subDiagonal(),
                                Eigen::EigenvaluesOnly);
  return scale * solver.eigenvalues().cwiseAbs().maxCoeff();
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
