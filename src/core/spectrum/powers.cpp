#include "core/spectrum/powers.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/support/product.h"

namespace ergodic {

Matrix compose(const Matrix& left, const Matrix& right,
               const Execution& execution) {
  Matrix result = product(left, right, execution);
  for (Eigen::Index i = 0; i < result.rows(); ++i) {
    result.row(i) /= result.row(i).sum();
  }
  return result;
}

Powers::Powers(Matrix chain, const SolverSettings& settings)
    : execution_(settings.execution) {
  // Callers hold a few matrices of their own. A double has 53 bits, so no
  // exponent needs more squares than that.
  constexpr double kOthers = 6;
  const double fitting =
      settings.max_bytes / (8 * static_cast<double>(chain.size()));
  capacity_ =
      static_cast<std::size_t>(std::clamp(fitting - kOthers, 2.0, 56.0));
  squares_[0] = std::make_shared<const Matrix>(std::move(chain));
}

std::shared_ptr<const Matrix> Powers::square(int level) {
  const auto known = std::prev(squares_.upper_bound(level));
  std::shared_ptr<const Matrix> square = known->second;
  for (int next = known->first + 1; next <= level; ++next) {
    square =
        std::make_shared<const Matrix>(compose(*square, *square, execution_));
    if (squares_.size() == capacity_) {
      // Callers work downwards, so squares above `level` go first.
      const auto lowest = std::next(squares_.begin());
      const auto highest = std::prev(squares_.end());
      squares_.erase(highest->first > level ? highest : lowest);
    }
    squares_[next] = square;
  }
  return square;
}

Matrix Powers::power(double k) {
  Matrix result;
  while (k >= 1) {
    const int level = std::ilogb(k);
    result = result.size() == 0 ? *square(level)
                                : compose(result, *square(level), execution_);
    k -= std::ldexp(1.0, level);
  }
  return result;
}

}  // namespace ergodic
