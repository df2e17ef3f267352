#include "core/spectrum/dense_gap.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "core/chain/dense_rows.h"
#include "core/spectrum/gap.h"
#include "core/spectrum/powers.h"
#include "core/support/arnoldi.h"
#include "core/support/vector_product.h"

namespace ergodic {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
// No eigenvalue may lie outside the largest one found by this share of the gap.
constexpr double kMargin = 1e-6;
constexpr double kLeastMargin = 1e-12;
// The most that the two chances of arnoldi.h may be.
constexpr double kMissing = 1e-6;
constexpr double kFromRounding = 1e-3;
// One minus a modulus keeps twelve digits down to here.
constexpr double kSmallGap = 1e-3;
// Down to here, an eigenvalue can be told from its neighbours.
constexpr double kTinyGap = 1e-10;
constexpr int kFirstSteps = 16;

enum class Outcome : std::uint8_t { kSettled, kSmall, kCrowded, kSensitive };

struct Radius {
  Outcome outcome;
  // The logarithm of the spectral radius; only a guess unless it is settled.
  double log = 0;
  // With kSmall: the outermost eigenvalue, if it is well conditioned and no
  // other vies with it.
  std::optional<Complex> located = std::nullopt;
};

// On eigenvalues that fill a disc, the iteration needs about 10 sqrt(n) steps.
int most_steps(Eigen::Index n) { return static_cast<int>(16 * std::sqrt(n)); }

int next_steps(int steps) {
  return steps < 64 ? 2 * steps : steps + std::max(steps / 4, 32);
}

// Squaring does little for eigenvalues in a small patch away from zero, as
// those of a lazy chain are. The last one is the 0 that stands for 1.
bool is_patch(const std::vector<Complex>& values) {
  return std::all_of(values.begin(), values.end() - 1, [&](Complex value) {
    return std::abs(value - values[0]) < std::abs(values[0]) / 3;
  });
}

// The spectral radius of a matrix of norm at most one.
class RadiusSearch {
 public:
  RadiusSearch(Matrix a, const Execution& execution)
      : power_(std::move(a)), execution_(execution) {}

  Radius run(bool squaring) {
    constexpr std::size_t kMaxLevel = 24;
    Radius radius = iterate(squaring);
    while (squaring && radius.outcome == Outcome::kCrowded &&
           log_norms_.size() < kMaxLevel) {
      square();
      square();
      radius = iterate(squaring);
    }
    return radius;
  }

 private:
  double exponent() const { return std::exp2(log_norms_.size()); }

  void square() {
    const double size = std::max(power_.norm(), 1e-300);
    log_norms_.push_back(std::min(log_scale_ + std::log(size), 0.0));
    power_ /= size;
    power_ = product(power_, power_, execution_);
    log_scale_ = 2 * (log_scale_ + std::log(size));
  }

  // How far rounding has disturbed `power_`, to first order, if the radius of
  // the matrix has this logarithm and that of `power_` is `modulus`.
  double rounding(double log_radius, double modulus) const {
    double share = std::exp(-log_radius);
    double k = 1;
    for (const double log_norm : log_norms_) {
      share += std::exp(2 * (log_norm - k * log_radius)) / (2 * k);
      k *= 2;
    }
    return kEpsilon * (k == 1 ? 1 : k * share * modulus + power_.norm());
  }

  Radius iterate(bool squaring) const {
    RitzValues arnoldi(
        [this](const Vector& x) {
          execution_.report(0);
          return times_vector(power_, x);
        },
        start_vector(power_.rows()), most_steps(power_.rows()));
    for (int steps = kFirstSteps;; steps = next_steps(steps)) {
      arnoldi.extend(steps);
      if (arnoldi.values().empty()) return {Outcome::kSensitive};
      const Radius radius = judge(arnoldi);
      // Two squares cost as much as n / 3 steps, and halve the steps needed.
      const int patience = most_steps(power_.rows()) / (exponent() > 1 ? 3 : 8);
      const bool pays =
          squaring && steps >= patience &&
          (radius.log > -kSmallGap || !is_patch(arnoldi.values()));
      if (radius.outcome != Outcome::kCrowded) return radius;
      if (pays || arnoldi.is_finished()) {
        return {radius.log > -kSmallGap ? Outcome::kSmall : Outcome::kCrowded,
                radius.log};
      }
    }
  }

  // The test of arnoldi.h rules out larger eigenvalues. But far from a
  // normal matrix, the largest value found need not be an eigenvalue at all. It
  // then depends on the vectors, so it must be found in the transpose too.
  bool is_confirmed(double modulus, double tolerance, int steps) const {
    RitzValues arnoldi(
        [this](const Vector& x) {
          execution_.report(0);
          Vector y = Vector::Zero(x.size());
          add_rows(power_, x, y);
          return y;
        },
        start_vector(power_.rows()).reverse(), 2 * steps);
    for (steps -= steps / 4; !arnoldi.is_finished(); steps += steps / 3 + 1) {
      arnoldi.extend(steps);
      if (arnoldi.values().empty()) break;
      if (std::abs(std::abs(arnoldi.values()[0]) - modulus) <= tolerance) {
        return true;
      }
    }
    return false;
  }

  Radius judge(const RitzValues& arnoldi) const {
    const std::vector<Complex>& values = arnoldi.values();
    const double modulus = std::max(std::abs(values[0]), 1e-300);
    const double log = (log_scale_ + std::log(modulus)) / exponent();
    const double gap = -std::expm1(log);
    if (gap < kTinyGap) return {Outcome::kSmall, log};
    const bool small = gap < kSmallGap;
    // A small gap is only located here. A small radius keeps digits of its own.
    const double margin =
        small ? std::max(kMargin * gap, kLeastMargin)
              : kMargin * std::min(gap, 100 * std::exp(log) + 1e-5);
    const double circle =
        modulus * std::pow(1 + margin / std::exp(log), exponent());
    if (!std::isfinite(circle)) return {Outcome::kSensitive};
    if (arnoldi.chance_of_missing(circle) > kMissing) {
      return {Outcome::kCrowded, log};
    }
    const bool stable = arnoldi.chance_from_rounding(
                            circle, rounding(log, modulus)) <= kFromRounding;
    if (!small) {
      const bool settled =
          stable &&
          is_confirmed(modulus, (circle - modulus) / 100, arnoldi.steps());
      return {settled ? Outcome::kSettled : Outcome::kSensitive, log};
    }
    const std::size_t next = values[0].imag() == 0 ? 1 : 2;
    const bool clear =
        next >= values.size() || std::abs(values[next]) < modulus - 10 * margin;
    if (!stable || !clear || exponent() > 1) return {Outcome::kSmall, log};
    return {Outcome::kSmall, log, values[0]};
  }

  // The matrix to the power exponent(), divided by exp(log_scale_).
  Matrix power_;
  double log_scale_ = 0;
  // For each earlier power, the logarithm of a bound on its norm.
  std::vector<double> log_norms_;
  const Execution& execution_;
};

// The logarithm of the modulus of `located` to a small relative error, if no
// eigenvalue is nearer to 1. It is then the largest one of the inverse.
std::optional<double> refine(const Matrix& chain,
                             const ExtendedVector& stationary, Complex located,
                             const SolverSettings& settings) {
  if (std::abs(1.0 - located) > 100 * (1 - std::abs(located))) {
    return std::nullopt;
  }
  const std::optional<CentredInverse> inverse =
      centred_inverse(matrix_to_rows(chain), stationary, settings);
  if (!inverse) return std::nullopt;
  RitzValues arnoldi(inverse->apply, start_vector(chain.rows()),
                     most_steps(chain.rows()));
  for (int steps = kFirstSteps; !arnoldi.is_finished();
       steps = next_steps(steps)) {
    arnoldi.extend(steps);
    if (arnoldi.values().empty()) break;
    const Complex top = arnoldi.values()[0];
    if (arnoldi.chance_of_missing(std::abs(top) * (1 + kMargin)) > kMissing) {
      continue;
    }
    const Complex from_one = 1.0 / (top * inverse->unit.value());
    const double apart =
        std::hypot(1 - from_one.real() - located.real(),
                   std::abs(from_one.imag()) - std::abs(located.imag()));
    if (!(apart < kLeastMargin)) break;
    return std::log1p(std::norm(from_one) - 2 * from_one.real()) / 2;
  }
  return std::nullopt;
}

bool looks_symmetric(const Matrix& a) {
  const Vector x = start_vector(a.rows());
  Vector difference = times_vector(a, x);
  const double size = difference.norm();
  add_rows(a, -x, difference);
  return difference.norm() < 1e-12 * size;
}

}  // namespace

std::optional<double> dense_gap(Matrix chain, const ExtendedVector& stationary,
                                const SolverSettings& settings) {
  for (int level = 0; level <= Powers::kMaxLevel;) {
    Matrix a = centred(chain, stationary);
    const bool squaring = level > 0 || !looks_symmetric(a);
    const Radius radius =
        RadiusSearch(std::move(a), settings.execution).run(squaring);
    std::optional<double> log;
    if (radius.outcome == Outcome::kSettled) log = radius.log;
    if (radius.located) {
      log = refine(chain, stationary, *radius.located, settings);
    }
    if (log) return -std::expm1(std::ldexp(*log, -level));
    if (radius.outcome != Outcome::kSmall || !squaring) break;
    // A gap that is lost in rounding is first raised until it can be located.
    const double gap = std::max(-radius.log, 1e-15);
    const double wanted = gap < kTinyGap ? 8 * kTinyGap : 4 * kSmallGap;
    for (int more = std::ilogb(wanted / gap); more > 0; --more, ++level) {
      chain = compose(chain, chain, settings.execution);
    }
  }
  return std::nullopt;
}

}  // namespace ergodic
