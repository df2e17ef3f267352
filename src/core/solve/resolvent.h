// The resolvent (z I - M)^-1 of a sparse matrix M at a complex point z. Its
// largest eigenvalues are those of M that lie nearest to z.
#pragma once

#include <vector>

#include "core/solve/fill_pattern.h"
#include "core/support/arnoldi.h"
#include "core/support/parallel.h"

namespace ergodic {

// M must be a chain, perhaps scaled by a diagonal similarity, and |z| > 1. Then
// z I - M is diagonally dominant up to that scaling, so its LU factors need no
// pivoting and fit one pattern for every z.
class Resolvent {
 public:
  // `transposed` is M', and `pattern` the fill of M, which must outlive this.
  Resolvent(const SparseRows& matrix, const SparseRows& transposed,
            const FillPattern& pattern, Complex z, const Execution& execution);

  // x with (z I - M) x = b, or with its transpose.
  ComplexVector solve(const ComplexVector& b, bool transposed) const;

  // Bytes for each entry of the pattern.
  static constexpr double kEntryBytes = sizeof(int) + 2 * sizeof(Complex);

 private:
  const FillPattern& pattern_;
  // The factors are L D U, where L and U have ones on their diagonals. For each
  // turn: the later turns that it touches, and its column of L and row of U.
  std::vector<int> later_;
  std::vector<Complex> lower_;
  std::vector<Complex> upper_;
  std::vector<Complex> inverse_pivots_;
};

}  // namespace ergodic
