// Powers of a dense chain by repeated squaring, within a limit on memory.
#pragma once

#include <map>
#include <memory>

#include "core/solve/solver.h"
#include "core/support/dense.h"

namespace ergodic {

// left * right for matrices whose rows are distributions. The rows are rescaled
// to sum to one: otherwise an error in their sums doubles with every squaring.
Matrix compose(const Matrix& left, const Matrix& right,
               const Execution& execution);

// The powers of one chain. It keeps as many of the repeated squares as fit in
// `settings.max_bytes`, and recomputes the others.
class Powers {
 public:
  Powers(Matrix chain, const SolverSettings& settings);

  // P^(2^level).
  std::shared_ptr<const Matrix> square(int level);
  // P^k, for a whole number k >= 1.
  Matrix power(double k);

  // 2^level is a double up to here.
  static constexpr int kMaxLevel = 1020;

 private:
  std::map<int, std::shared_ptr<const Matrix>> squares_;
  std::size_t capacity_;
  Execution execution_;
};

}  // namespace ergodic
