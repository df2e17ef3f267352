// powers_method() of gap_method.h.
#include <algorithm>

#include "core/spectrum/gap_method.h"

namespace ergodic {
namespace {

class PowersMethod final : public GapMethod {
 public:
  PowersMethod(const ScaledChain& chain, const Execution& execution)
      : chain_(chain), execution_(execution) {}

  double next_work() const override {
    const double n = chain_.n_states();
    return arnoldi_work(n, power_ * (chain_.matrix.n_cells() + 3 * n));
  }

  GapFinding advance() override {
    const RitzPairs arnoldi(power_of(chain_.matrix), chain_.start(),
                            kArnoldiSteps);
    if (arnoldi.pairs().empty() || arnoldi.pairs()[0].value == 0.0) {
      power_ = HUGE_VAL;
      return {};
    }
    const RitzPair& top = arnoldi.pairs()[0];
    const double size = std::abs(top.value);
    const double modulus = unit_ * std::pow(size, 1 / power_);
    const double slope = modulus / (power_ * size);
    GapFinding finding{1 - modulus};
    if (has_converged(finding.gap, slope * top.residual)) {
      finding =
          verify(arnoldi, top, power_of(chain_.transposed), finding.gap, slope);
      const auto is_no_rival = [&](const RitzPair& pair) {
        const double own = std::abs(pair.value);
        return own + pair.residual < kHidingRatio * size ||
               pair.residual < 1e-3 * (size - own) ||
               has_converged(finding.gap, slope * pair.residual);
      };
      finding.settled =
          finding.verified && std::all_of(arnoldi.pairs().begin(),
                                          arnoldi.pairs().end(), is_no_rival);
    }
    unit_ = modulus;
    power_ *= 2;
    return finding;
  }

 private:
  // (A / unit_)^power_, or its transpose.
  ComplexOperator power_of(const SparseRows& rows) const {
    return [this, &rows](ComplexVector x) {
      for (std::int64_t k = 0; k < static_cast<std::int64_t>(power_); ++k) {
        execution_.report(0);
        ComplexVector y(x.size());
        for (int i = 0; i < rows.n_states(); ++i) {
          Complex sum = 0;
          for (int cell = rows.begin(i); cell < rows.end(i); ++cell) {
            sum += rows.values[cell] * x[rows.columns[cell]];
          }
          y[i] = sum * (1 / unit_);
        }
        x = chain_.project(std::move(y));
      }
      return x;
    };
  }

  const ScaledChain& chain_;
  const Execution& execution_;
  double power_ = 1;
  // The last estimate of the modulus, which keeps high powers in range.
  double unit_ = 1;
};

}  // namespace

std::unique_ptr<GapMethod> powers_method(const ScaledChain& chain,
                                         const SolverSettings& settings) {
  return std::make_unique<PowersMethod>(chain, settings.execution);
}

}  // namespace ergodic
