#include "core/transport/exact/gradient.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/transport/view.h"

namespace ergodic {
namespace {

// The gradient in one chain, summed over the pairs.
class SideGradient {
 public:
  // `landing` has a row for each state of `other`, with its value against each
  // state of `own`.
  SideGradient(const SparseRows& own, const SparseRows& other,
               const double* landing)
      : own_(own),
        other_(other),
        landing_(landing),
        size_(own.n_states()),
        sums_(size_ * size_, 0.0),
        extended_(own.n_states()) {}

  // Adds the pair of `state` and `partner`. Each potential of a move of the one
  // and each of the other, both times `sign`, differ by at most their value.
  void add(int state, int partner, double weight, double sign,
           const double* own_potentials, const double* other_potentials) {
    auto row = view(&sums_[state * size_], size_).array();
    // Extending the potentials to every state is most of the work. Those of a
    // row differ by at most 1, so in a rare pair the first stands for the rest.
    const bool rare = weight * other_.n_states() < 1e-6;
    if (rare || own_.size(state) == own_.n_states()) {
      for (int move = 1; move < own_.size(state); ++move) {
        row[own_.columns[own_.begin(state) + move]] +=
            sign * weight * (own_potentials[move] - own_potentials[0]);
      }
      return;
    }
    const int last = other_.size(partner) - 1;
    const auto bound = [&](int move) {
      move = std::min(move, last);
      const int to = other_.columns[other_.begin(partner) + move];
      return view(landing_ + to * size_, size_).array() +
             sign * other_potentials[move];
    };
    const auto of_four = [&](int move) {
      return bound(move)
          .min(bound(move + 1))
          .min(bound(move + 2).min(bound(move + 3)));
    };
    if (last < 2) {
      row += weight * bound(0).min(bound(1));
    } else if (last < 4) {
      row += weight * of_four(0);
    } else {
      extended_ = of_four(0);
      for (int move = 4; move <= last; move += 4) {
        extended_ = extended_.min(of_four(move));
      }
      row += weight * extended_;
    }
  }

  std::vector<double> finish() {
    for (std::size_t state = 0; state < size_; ++state) {
      auto row = view(&sums_[state * size_], size_).array();
      row -= row.mean();
    }
    return std::move(sums_);
  }

 private:
  const SparseRows& own_;
  const SparseRows& other_;
  const double* landing_;
  std::size_t size_;
  std::vector<double> sums_;
  Eigen::ArrayXd extended_;
};

}  // namespace

Gradient distance_gradient(const ChainPair& chains, GradientSides wanted,
                           const PairPlans& plans,
                           const std::vector<double>& values,
                           const std::vector<double>& coupling,
                           const Execution& execution) {
  if (!wanted.x && !wanted.y) return {};
  const int n = chains.x.n_states();
  const int m = chains.y.n_states();
  const double horizon = chains.gamma / (1 - chains.gamma);
  const double least_weight = 1e-10 / std::max(n, m);
  Matrix by_y;
  std::optional<SideGradient> in_x;
  std::optional<SideGradient> in_y;
  if (wanted.x) {
    by_y = Eigen::Map<const Matrix>(values.data(), n, m).transpose();
    in_x.emplace(chains.x, chains.y, by_y.data());
  }
  if (wanted.y) in_y.emplace(chains.y, chains.x, values.data());
  std::vector<double> potentials;
  // Tiles of pairs keep the rows that they read and write in the cache.
  constexpr int kTile = 8;
  for (int first = 0; first < n; first += kTile) {
    for (int y = 0; y < m; ++y) {
      execution.report(0);
      for (int x = first; x < std::min(first + kTile, n); ++x) {
        const double weight = horizon * coupling[chains.pair(x, y)];
        if (weight < least_weight) continue;
        plans.potentials(x, y, values, potentials);
        const double* sinks = &potentials[chains.x.size(x)];
        if (in_x) in_x->add(x, y, weight, 1, potentials.data(), sinks);
        if (in_y) in_y->add(y, x, weight, -1, sinks, potentials.data());
      }
    }
  }
  Gradient gradient;
  if (in_x) gradient.x = in_x->finish();
  if (in_y) gradient.y = in_y->finish();
  return gradient;
}

}  // namespace ergodic
