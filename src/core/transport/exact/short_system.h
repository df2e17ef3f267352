// The system I - gamma M of a chain with K moves in each row, in single
// precision. It only corrects values whose residual is known in full precision.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "core/support/parallel.h"
#include "core/transport/bicgstab.h"
#include "core/transport/view.h"

namespace ergodic {

template <int K>
class ShortSystem {
 public:
  ShortSystem(int n_states, double gamma)
      : rows_(new Row[n_states]), size_(n_states), gamma_(gamma) {}

  // move(k, to, chance) sets the last two to those of the row's move k.
  template <typename Move>
  [[gnu::always_inline]] void set_row(int from, const Move& move) {
    Row& row = rows_[from];
    bool stays = false;
#pragma GCC unroll 16
    for (int k = 0; k < K; ++k) {
      double chance = 0;
      move(k, row.to[k], chance);
      row.weight[k] = static_cast<float>(gamma_ * chance);
      stays |= row.to[k] == from;
    }
    row.scale = 1;
    if (stays) divide_by_diagonal(from, row);
  }

  // As Policy::correct(), by BiCGSTAB on symmetric Gauss-Seidel sweeps.
  bool correct(const std::vector<double>& next, double target,
               const Execution& execution, std::vector<double>& values) {
    const double size = (view(next) - view(values)).cwiseAbs().maxCoeff();
    if (failed_ || 1 - gamma_ < kLeastGap || size == 0) return false;
    const auto forcing = [&, inverse = 1 / size](int state) {
      // The floor keeps slow, subnormal numbers away.
      const double residual = (next[state] - values[state]) * inverse + 1e-9;
      return rows_[state].scale * static_cast<float>(residual);
    };
    residual_.setZero(size_);
    sweep(residual_.data(), forcing);
    const auto apply = [&](const Values& v, Values& result) {
      execution.report(0);
      result = v;
      sweep(result.data(), [](int) { return -0.0F; });
      result = v - result;
    };
    const double share = std::clamp(target / size, kPrecision, 0.1);
    failed_ = !krylov_.solve(apply, residual_, static_cast<float>(share),
                             kIterations, change_) ||
              !std::isfinite(change_.sum());
    if (!failed_) view(values) += size * change_.template cast<double>();
    return !failed_;
  }

 private:
  using Values = Bicgstab<float>::Values;

  // Rounding in the weights grows by the factor 1 / (1 - gamma).
  static constexpr double kLeastGap = 5e-4;
  static constexpr double kPrecision = 1e-5;
  static constexpr int kIterations = 60;

  // A row over its diagonal entry, whose inverse is `scale`.
  struct Row {
    std::array<int, K> to;
    std::array<float, K> weight;
    float scale;
  };

  static void divide_by_diagonal(int from, Row& row) {
    float diagonal = 1;
    for (int k = 0; k < K; ++k) {
      const float own = row.weight[k] * static_cast<float>(row.to[k] == from);
      diagonal -= own;
      row.weight[k] -= own;
    }
    row.scale = 1 / diagonal;
    for (float& weight : row.weight) weight *= row.scale;
  }

  template <typename Forcing>
  void sweep(float* x, const Forcing& forcing) const {
    const auto relax = [&, rows = rows_.get()](int state) {
      const Row& row = rows[state];
      float sum = forcing(state);
#pragma GCC unroll 16
      for (int k = 0; k < K; ++k) sum += row.weight[k] * x[row.to[k]];
      x[state] = sum;
    };
    for (int state = 0; state < size_; ++state) relax(state);
    for (int state = size_ - 1; state >= 0; --state) relax(state);
  }

  std::unique_ptr<Row[]> rows_;
  int size_;
  double gamma_;
  bool failed_ = false;
  Bicgstab<float> krylov_;
  Values residual_, change_;
};

}  // namespace ergodic
