#include "core/transport/somcot/products.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/support/product.h"

namespace ergodic {
namespace {

constexpr double kNone = -std::numeric_limits<double>::infinity();
// Below this sum, terms that were taken as zero may have mattered.
constexpr double kLeastSum = 1e-130;
constexpr double kLogLeastSum = -299;

}  // namespace

Products::Products(const ChainPair& chains, const RunKernels& kernels)
    : chains_(chains),
      kernels_(kernels),
      extended_(chains, kernels),
      landing_(chains.x.n_states(), chains.y.n_states()),
      x_factor_(landing_.cols(), landing_.rows()),
      y_factor_(landing_.cols(), landing_.cols()),
      scales_(landing_.cols()),
      masses_(landing_.cols()),
      weights_(landing_.cols()) {}

void Products::begin(const CouplingTables& logs) {
  if (n_extended_ > chains_.n_pairs() / 2) {
    all_extended_ = true;
    extended_states_.resize(chains_.y.n_states());
    std::iota(extended_states_.begin(), extended_states_.end(), 0);
  }
  n_extended_ = 0;
  extended_.begin(logs);
  landing_top_ = kernels_.greatest(logs.to.data(), logs.to.size());
  kernels_.exponentiate(logs.to.data(), landing_top_, logs.to.size(),
                        landing_.data());
  landing_transposed_ = landing_.transpose();
  arrivals_.setZero(landing_.rows(), landing_.cols());
}

double Products::prepare(int x, const CouplingTables& logs, double level) {
  const double top = all_extended_ ? kNone : multiply(x, logs, level);
  return std::max(top, extended_.prepare(x, extended_states_, logs));
}

void Products::add(int x, double level, CouplingTables& marginals) {
  if (!all_extended_) add_products(x, level, marginals);
  extended_.add(x, extended_states_, level, marginals);
}

void Products::rescale(double factor) {
  arrivals_ *= factor;
  extended_.landed() *= factor;
}

void Products::end(std::vector<double>& to) {
  Eigen::Map<Matrix>(to.data(), landing_.rows(), landing_.cols()) =
      landing_.cwiseProduct(arrivals_) +
      extended_.landed().topLeftCorner(landing_.rows(), landing_.cols());
}

// Writes the exponentials of one pair's `logs`, over the greatest, at their
// columns of `row`. Returns the greatest logarithm.
double Products::spread_row(const SparseRows& chain, int state,
                            const double* logs, double* row) const {
  const int size = chain.size(state);
  const double top = kernels_.greatest(logs, size);
  kernels_.exponentiate(logs, top, size, row);
  if (size == chain.n_states()) return top;
  std::fill(row + size, row + chain.n_states(), 0.0);
  for (int i = size - 1; i >= 0; --i) {
    std::swap(row[i], row[chain.columns[chain.begin(state) + i]]);
  }
  return top;
}

// Writes weight * row * sums, at the moves of `state`, and returns their total.
double Products::collect_row(const SparseRows& chain, int state,
                             const double* row, const double* sums,
                             double weight, double* moves) const {
  const int size = chain.size(state);
  if (size == chain.n_states()) {
    return kernels_.multiply(row, sums, weight, size, moves);
  }
  double total = 0;
  for (int i = 0; i < size; ++i) {
    const int column = chain.columns[chain.begin(state) + i];
    total += moves[i] = weight * row[column] * sums[column];
  }
  return total;
}

// Returns the greatest logarithm of a mass that the products can give.
double Products::multiply(int x, const CouplingTables& logs, double level) {
  const int n = chains_.x.n_states();
  const int m = chains_.y.n_states();
  for (int y = 0; y < m; ++y) {
    scales_[y] =
        logs.from[chains_.pair(x, y)] + landing_top_ +
        spread_row(chains_.x, x, &logs.x_moves[x_moves_at(chains_, x, y)],
                   &x_factor_(y, 0)) +
        spread_row(chains_.y, y, &logs.y_moves[y_moves_at(chains_, x, y)],
                   &y_factor_(y, 0));
  }
  x_sums_.setZero(m, n);
  y_sums_.setZero(m, m);
  add_product(y_factor_, landing_transposed_, x_sums_);
  add_product(x_factor_, landing_, y_sums_);
  extended_states_.clear();
  for (int y = 0; y < m; ++y) {
    const double sum = x_factor_.row(y).dot(x_sums_.row(y));
    masses_[y] = sum < kLeastSum ? kNone : scales_[y] + std::log(sum);
    if (sum < kLeastSum && scales_[y] + kLogLeastSum > level + kNegligible) {
      extended_states_.push_back(y);
      ++n_extended_;
    }
  }
  return masses_.maxCoeff();
}

void Products::add_products(int x, double level, CouplingTables& marginals) {
  for (int y = 0; y < chains_.y.n_states(); ++y) {
    const double weight =
        masses_[y] < level + kNegligible ? 0 : std::exp(scales_[y] - level);
    weights_[y] = weight;
    marginals.from[chains_.pair(x, y)] =
        collect_row(chains_.x, x, &x_factor_(y, 0), &x_sums_(y, 0), weight,
                    &marginals.x_moves[x_moves_at(chains_, x, y)]);
    collect_row(chains_.y, y, &y_factor_(y, 0), &y_sums_(y, 0), weight,
                &marginals.y_moves[y_moves_at(chains_, x, y)]);
  }
  weighted_ = x_factor_.transpose() * weights_.asDiagonal();
  add_product(weighted_, y_factor_, arrivals_);
}

}  // namespace ergodic
