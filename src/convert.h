// R values as the core's types. Every size and index is checked here, so an
// object edited by hand raises an error instead of reaching the core.
#pragma once

#include <Rcpp/Lightest>
#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/support/parallel.h"

namespace ergodic {

// Throws std::invalid_argument unless `holds`.
void require(bool holds, const char* message);

constexpr const char* kMisfit = "The parts of the test do not fit together.";

// The positive entries of a square double matrix or dgCMatrix.
SparseRows as_sparse_rows(SEXP matrix);
// The same for one that has `n_columns`, and any number of rows.
SparseRows as_sparse_rows(SEXP matrix, int n_columns);

// R's one-based positions, each at most `size`, as zero-based ones.
int as_index(int position, int size);
std::vector<int> as_indices(const Rcpp::IntegerVector& positions, int size);
// The same, where NA gives -1.
std::vector<int> as_optional_indices(const Rcpp::IntegerVector& positions,
                                     int size);

// `size` flags, of which those at R's one-based `positions` are set.
std::vector<bool> as_flags(const Rcpp::IntegerVector& positions, int size);

// Zero-based indices as R's positions.
Rcpp::IntegerVector as_positions(const std::vector<int>& indices);

// Whole numbers from 0 to 2^53.
std::int64_t as_count(double value);
std::vector<std::int64_t> as_counts(const Rcpp::NumericVector& values);

// The result of draw_key() in R.
std::uint64_t as_key(const Rcpp::NumericVector& key);

// The result of new_execution() in R. Polling looks for an interrupt and moves
// the progress bar, at most ten times a second.
Execution as_execution(const Rcpp::List& execution);

}  // namespace ergodic
