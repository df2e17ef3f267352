#include "core/solve/passage_times.h"

#include <cmath>

#include "core/solve/gth.h"
#include "core/support/product.h"

namespace ergodic {
namespace {

using Eigen::Index;

struct Range {
  Index first;
  Index size;
};

// Solves sum_k rates(i, k) (m(i, j) - m(k, j)) = durations[i] for all i != j.
Matrix solve_pairs(const Matrix& rates, const Vector& durations,
                   const Execution& execution) {
  const Index n = rates.rows();
  Matrix times = Matrix::Zero(n, n);
  if (n == 1) return times;
  const auto fill_targets = [&](Range kept, Range gone) {
    // From each removed state: where the kept half is entered, and when.
    Matrix entry(gone.size, kept.size + 1);
    entry << rates.block(gone.first, kept.first, gone.size, kept.size),
        durations.segment(gone.first, gone.size);
    entry = Gth(rates.block(gone.first, gone.first, gone.size, gone.size),
                entry.leftCols(kept.size).rowwise().sum(), execution)
                .solve_columns(entry, execution);
    const Matrix detours =
        product(rates.block(kept.first, gone.first, kept.size, gone.size),
                entry, execution);
    const Matrix inner = solve_pairs(
        rates.block(kept.first, kept.first, kept.size, kept.size) +
            detours.leftCols(kept.size),
        durations.segment(kept.first, kept.size) + detours.col(kept.size),
        execution);
    times.block(kept.first, kept.first, kept.size, kept.size) = inner;
    times.block(gone.first, kept.first, gone.size, kept.size) =
        product(entry.leftCols(kept.size), inner, execution).colwise() +
        entry.col(kept.size);
  };
  const Range low{0, n / 2};
  const Range high{n / 2, n - n / 2};
  fill_targets(low, high);
  fill_targets(high, low);
  return times;
}

}  // namespace

Matrix passage_times(const Matrix& chain, const Execution& execution) {
  return solve_pairs(chain, Vector::Ones(chain.rows()), execution);
}

Vector worst_hitting_times(const Matrix& chain, const Execution& execution) {
  const Matrix times = passage_times(chain, execution);
  Vector worst(chain.rows());
  for (Index j = 0; j < chain.rows(); ++j) {
    const double returning = 1 + chain.row(j).dot(times.col(j));
    worst[j] = times.col(j).allFinite()
                   ? std::max(returning, times.col(j).maxCoeff())
                   : HUGE_VAL;
  }
  return worst;
}

}  // namespace ergodic
