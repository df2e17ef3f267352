#include "core/solve/resolvent.h"

#include <utility>

namespace ergodic {
namespace {

// The entries of the factors and of a solution can decay along a long path.
// Dropping those this small avoids slow subnormal numbers.
Complex flushed(Complex x) {
  return std::abs(x.real()) + std::abs(x.imag()) < 1e-140 ? 0 : x;
}

}  // namespace

Resolvent::Resolvent(const SparseRows& matrix, const SparseRows& transposed,
                     const FillPattern& pattern, Complex z,
                     const Execution& execution)
    : pattern_(pattern),
      later_(pattern.offsets.back()),
      lower_(later_.size()),
      upper_(later_.size()),
      inverse_pivots_(matrix.n_states()) {
  const int n = matrix.n_states();
  std::vector<std::size_t> filled(pattern.offsets);
  std::vector<Complex> row(n);
  std::vector<Complex> column(n);
  TreeReach reach(n);
  for (int turn = 0; turn < n; ++turn) {
    if (turn % 64 == 0) execution.report(0);
    const int state = pattern.state_at[turn];
    const auto scatter = [&](const SparseRows& rows, std::vector<Complex>& to) {
      for (int cell = rows.begin(state); cell < rows.end(state); ++cell) {
        const int other = pattern.turn_of[rows.columns[cell]];
        if (other <= turn) to[other] = -rows.values[cell];
      }
    };
    scatter(matrix, row);
    scatter(transposed, column);
    Complex pivot = z + std::exchange(row[turn], 0);
    column[turn] = 0;
    reach.find(pattern, turn);
    for (const int k : reach) {
      const Complex left = flushed(std::exchange(row[k], 0));
      const Complex above = flushed(std::exchange(column[k], 0));
      for (std::size_t at = pattern.offsets[k]; at < filled[k]; ++at) {
        row[later_[at]] -= left * upper_[at];
        column[later_[at]] -= lower_[at] * above;
      }
      const std::size_t at = filled[k]++;
      later_[at] = turn;
      lower_[at] = left * inverse_pivots_[k];
      upper_[at] = above * inverse_pivots_[k];
      pivot -= lower_[at] * above;
    }
    inverse_pivots_[turn] = 1.0 / pivot;
  }
}

ComplexVector Resolvent::solve(const ComplexVector& b, bool transposed) const {
  const std::vector<Complex>& down = transposed ? upper_ : lower_;
  const std::vector<Complex>& up = transposed ? lower_ : upper_;
  const std::vector<std::size_t>& offsets = pattern_.offsets;
  const auto n = static_cast<int>(b.size());
  ComplexVector by_turn(n);
  for (int turn = 0; turn < n; ++turn) {
    by_turn[turn] = b[pattern_.state_at[turn]];
  }
  for (int turn = 0; turn < n; ++turn) {
    const Complex value = flushed(by_turn[turn]);
    for (std::size_t at = offsets[turn]; at < offsets[turn + 1]; ++at) {
      by_turn[later_[at]] -= down[at] * value;
    }
  }
  ComplexVector x(n);
  for (int turn = n - 1; turn >= 0; --turn) {
    Complex value = by_turn[turn] * inverse_pivots_[turn];
    for (std::size_t at = offsets[turn]; at < offsets[turn + 1]; ++at) {
      value -= up[at] * by_turn[later_[at]];
    }
    x[pattern_.state_at[turn]] = by_turn[turn] = flushed(value);
  }
  return x;
}

}  // namespace ergodic
