#include <cmath>
#include <cstring>

#include "convert.h"
#include "core/support/simd.h"

// The row sums of a dense double matrix, in one pass that also checks it: all
// are NaN if an entry is negative. R's rowSums() and min() are much slower.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_weight_sums(SEXP matrix) {
  using ergodic::Double2;
  ergodic::require(TYPEOF(matrix) == REALSXP && Rf_isMatrix(matrix),
                   "The weights must be a matrix of doubles.");
  const int n_rows = Rf_nrows(matrix);
  Rcpp::NumericVector result(n_rows);
  double* const sums = result.begin();
  const double* column = REAL_RO(matrix);
  // Twice the sum of the negative entries.
  Double2 negative{};
  for (int left = Rf_ncols(matrix); left > 0; --left, column += n_rows) {
    int i = 0;
    for (; i + 1 < n_rows; i += 2) {
      const Double2 entries{column[i], column[i + 1]};
      const Double2 sum = Double2{sums[i], sums[i + 1]} + entries;
      std::memcpy(sums + i, &sum, sizeof(sum));
      negative += entries - Double2{std::abs(entries[0]), std::abs(entries[1])};
    }
    if (i < n_rows) {
      sums[i] += column[i];
      negative[0] += column[i] - std::abs(column[i]);
    }
  }
  if (negative[0] + negative[1] < 0) result.fill(R_NaN);
  return result;
}
