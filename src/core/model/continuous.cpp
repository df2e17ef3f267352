#include "core/model/continuous.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "core/spectrum/powers.h"
#include "core/support/product.h"

namespace ergodic {
namespace {

// Enough terms of the exponential series, for a matrix of norm up to a half.
constexpr int kTerms = 18;

Matrix identity_like(const Matrix& x) {
  return Matrix::Identity(x.rows(), x.cols());
}

double row_norm(const Matrix& x) {
  return x.cwiseAbs().rowwise().sum().maxCoeff();
}

// How often to halve a matrix of this norm, for the series to suit it.
int halvings(double norm) { return norm > 0.5 ? std::ilogb(norm) + 2 : 0; }

// By Horner's rule in the fourth power (Paterson and Stockmeyer 1973), which
// takes seven products.
Matrix series(const Matrix& x, const Execution& execution) {
  constexpr int kStride = 4;
  std::vector<Matrix> powers{identity_like(x), x};
  while (powers.size() <= kStride) {
    powers.push_back(product(x, powers.back(), execution));
  }
  std::vector<double> weights{1};
  for (int k = 1; k <= kTerms; ++k) weights.push_back(weights.back() / k);
  Matrix sum = Matrix::Zero(x.rows(), x.cols());
  for (int k = kTerms; k >= 0; --k) {
    sum += weights[k] * powers[k % kStride];
    if (k % kStride == 0 && k > 0) {
      sum = product(powers.back(), sum, execution);
    }
  }
  return sum;
}

Matrix exponential(Matrix x, const Execution& execution) {
  const int squarings = halvings(row_norm(x));
  x = series(std::ldexp(1.0, -squarings) * x, execution);
  for (int i = 0; i < squarings; ++i) x = product(x, x, execution);
  return x;
}

// The gradient in Q of half the sum of squares of `error` = exp(Q) - P: the
// upper right block of the exponential of [Q' error; 0 Q'].
Matrix gradient(const Matrix& generator, const Matrix& error,
                const Execution& execution) {
  const Eigen::Index n = generator.rows();
  Matrix block = Matrix::Zero(2 * n, 2 * n);
  block.topLeftCorner(n, n) = generator.transpose();
  block.bottomRightCorner(n, n) = generator.transpose();
  block.topRightCorner(n, n) = error;
  return exponential(block, execution).topRightCorner(n, n);
}

// By Denman and Beavers's iteration, which does not settle if an eigenvalue is
// zero or negative.
std::optional<Matrix> square_root(Matrix root, const Execution& execution) {
  Matrix inverse = identity_like(root);
  for (int round = 0; round < 60 && root.allFinite(); ++round) {
    execution.report(0);
    const Matrix next = (root + inverse.partialPivLu().inverse()) / 2;
    inverse = (inverse + root.partialPivLu().inverse()) / 2;
    // Convergence is quadratic, so the next change would be rounding alone.
    if (row_norm(next - root) < 1e-10) return next;
    root = next;
  }
  return std::nullopt;
}

// The principal logarithm, by square roots and then the series of ln(1 + x).
std::optional<Matrix> logarithm(Matrix x, const Execution& execution) {
  constexpr int kMostRoots = 30;
  int roots = 0;
  for (; row_norm(x - identity_like(x)) > 0.125; ++roots) {
    const std::optional<Matrix> root = square_root(x, execution);
    if (!root || roots == kMostRoots) return std::nullopt;
    x = *root;
  }
  x -= identity_like(x);
  Matrix sum = Matrix::Zero(x.rows(), x.cols());
  for (int k = kTerms; k > 0; --k) {
    sum = product(x, identity_like(x) / k - sum, execution);
  }
  return std::ldexp(1.0, roots) * sum;
}

// The generator nearest to `x`, row by row: every entry falls by one amount,
// but none off the diagonal below zero. Absorbing rows of `chain` are zero.
Matrix project(Matrix x, const Matrix& chain) {
  std::vector<double> rates;
  for (Eigen::Index from = 0; from < x.rows(); ++from) {
    rates.assign(x.row(from).data(), x.row(from).data() + x.cols());
    rates.erase(rates.begin() + from);
    std::sort(rates.begin(), rates.end(), std::greater<>());
    double sum = x(from, from);
    double kept = 1;
    for (const double rate : rates) {
      if (rate <= sum / kept) break;
      sum += rate;
      ++kept;
    }
    // Rates that are the rounding error of the logarithm are zeros.
    const double least = chain(from, from) == 1 ? HUGE_VAL : 1e-13;
    for (Eigen::Index to = 0; to < x.cols(); ++to) {
      const double rate = x(from, to) - sum / kept;
      x(from, to) = to != from && rate > least ? rate : 0;
    }
    x(from, from) = -x.row(from).sum();
  }
  return x;
}

}  // namespace

Matrix transition_matrix(const Matrix& generator, double time,
                         const Execution& execution) {
  const double rate = -generator.diagonal().minCoeff();
  if (!(time >= 0 && std::isfinite(rate * time))) {
    throw std::invalid_argument("A time must be finite, and not negative.");
  }
  // The series makes at most kTerms jumps, and a move may need one for each
  // state.
  const int squarings =
      std::max(halvings(rate * time),
               halvings(static_cast<double>(generator.rows()) / kTerms));
  Matrix chain = series(std::ldexp(time, -squarings) *
                            (generator + rate * identity_like(generator)),
                        execution);
  const Vector sums = chain.rowwise().sum();
  chain.array().colwise() /= sums.array();
  for (int i = 0; i < squarings; ++i) chain = compose(chain, chain, execution);
  return chain;
}

std::optional<Matrix> principal_power(const Matrix& chain, double power,
                                      const Execution& execution) {
  const std::optional<Matrix> log = logarithm(chain, execution);
  if (!log) return std::nullopt;
  return exponential(power * *log, execution);
}

Matrix nearest_generator(const Matrix& chain, const Execution& execution) {
  struct Fit {
    Matrix generator;
    Matrix error;
    double loss;
  };
  const auto fit = [&](const Matrix& guess) {
    const Matrix generator = project(guess, chain);
    const Matrix error = transition_matrix(generator, 1, execution) - chain;
    return Fit{generator, error, error.squaredNorm()};
  };
  Fit best = fit(chain - identity_like(chain));
  if (const std::optional<Matrix> log = logarithm(chain, execution)) {
    const Fit from_log = fit(*log);
    if (from_log.loss < best.loss) best = from_log;
  }
  constexpr int kMostRounds = 200;
  // Where there is no minimum, rates grow for ever, with ever less gain.
  constexpr double kLeastGain = 1e-6;
  constexpr double kRoundingLoss = 1e-24;
  double step = 1;
  for (int round = 0; round < kMostRounds && best.loss > kRoundingLoss;
       ++round) {
    execution.report(static_cast<double>(round) / kMostRounds);
    const Matrix slope = gradient(best.generator, best.error, execution);
    Fit next = fit(best.generator - step * slope);
    for (int tries = 0; tries < 20 && next.loss >= best.loss; ++tries) {
      step /= 2;
      next = fit(best.generator - step * slope);
    }
    if (next.loss >= (1 - kLeastGain) * best.loss) break;
    best = next;
    step *= 1.5;
  }
  return best.generator;
}

}  // namespace ergodic
