#include "core/model/common_shock.h"

#include <cmath>

#include "core/random/binomial.h"

namespace ergodic {
namespace {

double normal_above(double x) { return std::erfc(x / std::sqrt(2.0)) / 2; }

// The x >= 0 with normal_above(x) = tail <= 1/2, by bisection.
double upper_quantile(double tail) {
  double low = 0;
  double high = 40;
  for (int i = 0; i < 56; ++i) {
    const double middle = (low + high) / 2;
    (normal_above(middle) > tail ? low : high) = middle;
  }
  return low;
}

}  // namespace

CommonShock::CommonShock(const SparseRows& chain, double correlation)
    : chain_(chain),
      common_(std::sqrt(correlation)),
      own_(std::sqrt(1 - correlation)),
      thresholds_(chain.n_cells()) {
  // Each tail is summed from its own end, so that small ones keep their digits.
  for (int state = 0; state < chain.n_rows(); ++state) {
    double above = 0;
    int cell = chain.end(state) - 1;
    for (; cell >= chain.begin(state) && above <= 0.5; --cell) {
      thresholds_[cell] = upper_quantile(above);
      above += chain.values[cell];
    }
    double below = 0;
    for (int low = chain.begin(state); low <= cell; ++low) {
      below += chain.values[low];
      thresholds_[low] = -upper_quantile(below);
    }
  }
}

void CommonShock::draw_many(int state, std::int64_t n, double shock,
                            Stream& stream, std::int64_t* counts) const {
  const int last = chain_.end(state) - 1;
  double rest = 1;
  for (int cell = chain_.begin(state); cell < last && n > 0; ++cell) {
    const double above =
        normal_above((thresholds_[cell] - common_ * shock) / own_);
    const std::int64_t beyond = draw_binomial(stream, n, above / rest);
    counts[cell] += n - beyond;
    n = beyond;
    rest = above;
  }
  counts[last] += n;
}

}  // namespace ergodic
