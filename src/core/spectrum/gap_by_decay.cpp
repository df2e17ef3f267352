// decay_method() of gap_method.h.
//
// The logarithm of |P^k x|, once the constant part of x is removed, is a line
// whose slope is that of the largest modulus, plus oscillations. Averaging its
// steps under a smooth window removes those faster than any power of the
// window's length (a weighted Birkhoff average). Rounding is relative in each
// entry, so no scaling of the states is needed.
#include <algorithm>
#include <cstdint>

#include "core/random/stream.h"
#include "core/spectrum/gap_method.h"

namespace ergodic {
namespace {

// Two windows in a row must agree to this share of the gap.
constexpr double kAgreement = 1e-8;
// Every other window moves each entry by about this share of it, so that a rate
// which is only an effect of rounding cannot agree with itself.
constexpr double kDisturbance = 1e-12;
// A slower mode shows only once the vector has shrunk by this many e-folds.
constexpr double kLeastDecay = 10;

class Decay final : public GapMethod {
 public:
  Decay(const ScaledChain& chain, const Execution& execution)
      : rows_(chain.unscaled),
        execution_(execution),
        stationary_(chain.roots.cwiseAbs2()),
        x_(chain.n_states()) {
    for (int i = 0; i < x_.size(); ++i) x_[i] = stream_.uniform() - 0.5;
  }

  double next_work() const override {
    return window_ * (rows_.n_cells() + 2.0 * rows_.n_states() + 50);
  }

  GapFinding advance() override {
    disturbed_ = !disturbed_;
    std::vector<double> values = rows_.values;
    for (double& value : values) {
      if (disturbed_) value *= 1 + kDisturbance * (stream_.uniform() - 0.5);
    }
    double sum = 0;
    double total = 0;
    for (std::int64_t k = 0; k < static_cast<std::int64_t>(window_); ++k) {
      const double shrinkage = step(values);
      // The vector has vanished, and can tell no more.
      if (!(shrinkage > 0)) {
        window_ = HUGE_VAL;
        return {};
      }
      const double t = (static_cast<double>(k) + 0.5) / window_;
      const double weight = std::exp(-1 / (t * (1 - t)));
      sum += weight * std::log(shrinkage);
      total += weight;
    }
    GapFinding finding{-std::expm1(sum / total)};
    finding.error = std::abs(finding.gap - last_gap_);
    // A vector can shrink steadily at a false rate while it is carried once
    // through all the states, so both windows must begin after that.
    finding.settled = window_ >= 4.0 * rows_.n_states() &&
                      finding.gap * window_ >= kLeastDecay &&
                      finding.error <= kAgreement * finding.gap;
    last_gap_ = finding.gap;
    window_ *= 2;
    return finding;
  }

 private:
  // Moves x_ one step and rescales it. Gives the factor by which it shrank.
  double step(const std::vector<double>& values) {
    execution_.report(0);
    next_.resize(x_.size());
    for (int i = 0; i < rows_.n_states(); ++i) {
      double sum = 0;
      for (int cell = rows_.begin(i); cell < rows_.end(i); ++cell) {
        sum += values[cell] * x_[rows_.columns[cell]];
      }
      // Subnormal numbers are slow.
      next_[i] = std::abs(sum) < 1e-280 ? 0 : sum;
    }
    next_.array() -= stationary_.dot(next_);
    const double size = next_.norm();
    x_ = next_ * (1 / size);
    return size;
  }

  const SparseRows& rows_;
  const Execution& execution_;
  Stream stream_{2, 0};
  Vector stationary_;
  Vector x_;
  Vector next_;
  double window_ = 64;
  double last_gap_ = HUGE_VAL;
  bool disturbed_ = false;
};

}  // namespace

std::unique_ptr<GapMethod> decay_method(const ScaledChain& chain,
                                        const SolverSettings& settings) {
  return std::make_unique<Decay>(chain, settings.execution);
}

}  // namespace ergodic
