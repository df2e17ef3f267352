#include "convert.h"

#include <algorithm>
#include <chrono>
#include <climits>
#include <numeric>
#include <stdexcept>

namespace ergodic {
namespace {

// `each_entry(visit)` calls visit(row, column, value), by rising column within
// each row.
template <typename EachEntry>
SparseRows gather_rows(int n_rows, const EachEntry& each_entry) {
  SparseRows rows;
  rows.offsets.assign(n_rows + 1, 0);
  each_entry([&](int row, int, double value) {
    rows.offsets[row + 1] += value > 0 ? 1 : 0;
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(),
                   rows.offsets.begin());
  rows.columns.resize(rows.n_cells());
  rows.values.resize(rows.n_cells());
  std::vector<int> next(rows.offsets);
  each_entry([&](int row, int column, double value) {
    if (!(value > 0)) return;
    rows.columns[next[row]] = column;
    rows.values[next[row]++] = value;
  });
  return rows;
}

int n_rows_of(SEXP matrix) {
  return Rf_isS4(matrix)
             ? Rcpp::IntegerVector(Rcpp::S4(matrix).slot("Dim")).at(0)
             : Rf_nrows(matrix);
}

// Rcpp's own conversion asks for a writable pointer, at which R copies a
// relabelled matrix.
Rcpp::RObject as_doubles(SEXP matrix) {
  if (TYPEOF(matrix) == REALSXP) return matrix;
  return Rcpp::RObject(Rcpp::NumericMatrix(matrix));
}

SparseRows from_dense(SEXP matrix, int n_columns) {
  require(TYPEOF(matrix) == REALSXP && Rf_isMatrix(matrix) &&
              n_columns == Rf_ncols(matrix) && Rf_xlength(matrix) <= INT_MAX,
          "The matrix has a wrong shape.");
  // Few rows are filled at a time, so that their ends stay in the cache.
  constexpr int kBand = 64;
  const int n = Rf_nrows(matrix);
  const double* const values = REAL_RO(matrix);
  return gather_rows(n, [&](const auto& visit) {
    for (int top = 0; top < n; top += kBand) {
      const int bottom = std::min(top + kBand, n);
      for (int column = 0; column < n_columns; ++column) {
        const double* const entries = values + R_xlen_t{n} * column;
        for (int row = top; row < bottom; ++row) {
          visit(row, column, entries[row]);
        }
      }
    }
  });
}

SparseRows from_compressed_columns(const Rcpp::S4& matrix, int n_columns) {
  const Rcpp::IntegerVector offsets = matrix.slot("p");
  const Rcpp::IntegerVector rows = matrix.slot("i");
  const Rcpp::NumericVector values = matrix.slot("x");
  const int n = n_rows_of(matrix);
  const char* damaged = "The sparse matrix is damaged.";
  require(n >= 0 && offsets.size() == R_xlen_t{n_columns} + 1 &&
              offsets[0] == 0 && offsets[n_columns] == rows.size() &&
              rows.size() == values.size() &&
              std::is_sorted(offsets.begin(), offsets.end()),
          damaged);
  for (const int row : rows) require(row >= 0 && row < n, damaged);
  return gather_rows(n, [&](const auto& visit) {
    for (int column = 0; column < n_columns; ++column) {
      for (int at = offsets[column]; at < offsets[column + 1]; ++at) {
        visit(rows[at], column, values[at]);
      }
    }
  });
}

}  // namespace

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

SparseRows as_sparse_rows(SEXP matrix) {
  return as_sparse_rows(matrix, n_rows_of(matrix));
}

SparseRows as_sparse_rows(SEXP matrix, int n_columns) {
  require(n_columns >= 0, "The matrix has a wrong shape.");
  return Rf_isS4(matrix) ? from_compressed_columns(matrix, n_columns)
                         : from_dense(as_doubles(matrix), n_columns);
}

int as_index(int position, int size) {
  require(position >= 1 && position <= size, "A state is out of range.");
  return position - 1;
}

std::vector<int> as_indices(const Rcpp::IntegerVector& positions, int size) {
  std::vector<int> indices;
  indices.reserve(positions.size());
  for (const int position : positions) {
    indices.push_back(as_index(position, size));
  }
  return indices;
}

std::vector<int> as_optional_indices(const Rcpp::IntegerVector& positions,
                                     int size) {
  std::vector<int> indices(positions.begin(), positions.end());
  const int missing = NA_INTEGER;
  bool in_range = true;
  for (int& index : indices) {
    in_range &= index == missing || (index >= 1 && index <= size);
    index = index == missing ? -1 : index - 1;
  }
  require(in_range, "A state is out of range.");
  return indices;
}

std::vector<bool> as_flags(const Rcpp::IntegerVector& positions, int size) {
  std::vector<bool> flags(size, false);
  for (const int position : positions) flags[as_index(position, size)] = true;
  return flags;
}

Rcpp::IntegerVector as_positions(const std::vector<int>& indices) {
  Rcpp::IntegerVector positions(indices.begin(), indices.end());
  for (int& position : positions) ++position;
  return positions;
}

std::int64_t as_count(double value) {
  require(value >= 0 && value <= 0x1p53 && value == std::floor(value),
          "A count is not a whole number from 0 to 2^53.");
  return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> as_counts(const Rcpp::NumericVector& values) {
  std::vector<std::int64_t> counts;
  counts.reserve(values.size());
  for (const double value : values) counts.push_back(as_count(value));
  return counts;
}

std::uint64_t as_key(const Rcpp::NumericVector& key) {
  require(key.size() == 2, "A key has two halves.");
  return (static_cast<std::uint64_t>(as_count(key[0])) << 32) |
         static_cast<std::uint64_t>(as_count(key[1]));
}

Execution as_execution(const Rcpp::List& execution) {
  using Clock = std::chrono::steady_clock;
  const Rcpp::Function progress = execution["progress"];
  return {Rcpp::as<int>(execution["threads"]),
          [progress, last = Clock::now()](double share_done) mutable {
            const Clock::time_point now = Clock::now();
            if (now - last < std::chrono::milliseconds(100)) return;
            last = now;
            Rcpp::checkUserInterrupt();
            progress(share_done);
          }};
}

}  // namespace ergodic
