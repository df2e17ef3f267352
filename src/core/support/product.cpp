#include "core/support/product.h"

#include <algorithm>
#include <memory>
#include <vector>

#ifdef ERGODIC_AVX2
#include <immintrin.h>
#endif

namespace ergodic {
namespace {

using Eigen::Index;

#ifdef ERGODIC_AVX2

// A tile of the sum fills twelve registers. A strip of the left factor stays
// in the first cache, and a panel of the right one in the second.
constexpr Index kTileRows = 6;
constexpr Index kTileColumns = 8;
constexpr Index kPanelDepth = 256;
constexpr Index kPanelWidth = 192;
// With AVX-512, this many tiles fill 24 registers.
constexpr Index kWideTiles = 4;

// The depths at which a packed strip has entries other than zero.
struct Extent {
  Index first;
  Index last;
};

template <Index kWidth>
Extent find_extent(const double* strip, Index depth) {
  const auto empty = [strip](Index at) {
    return std::all_of(strip + at * kWidth, strip + (at + 1) * kWidth,
                       [](double value) { return value == 0; });
  };
  Extent extent{0, depth};
  while (extent.first < extent.last && empty(extent.first)) ++extent.first;
  while (extent.first < extent.last && empty(extent.last - 1)) --extent.last;
  return extent;
}

// Copies strips of kTileRows rows, each column by column, padded with zeros.
void pack_left(const MatrixView& block, double* strip, Extent* extent) {
  const Index depth = block.cols();
  for (Index top = 0; top < block.rows(); top += kTileRows) {
    const Index rows = std::min(kTileRows, block.rows() - top);
    if (rows < kTileRows) std::fill_n(strip, depth * kTileRows, 0.0);
    for (Index i = 0; i < rows; ++i) {
      const double* row = block.row(top + i).data();
      for (Index k = 0; k < depth; ++k) strip[k * kTileRows + i] = row[k];
    }
    *extent++ = find_extent<kTileRows>(strip, depth);
    strip += depth * kTileRows;
  }
}

// Copies strips of kTileColumns columns, each row by row, padded with zeros.
ERGODIC_AVX2 void pack_right(const MatrixView& block, double* strips,
                             Extent* extent) {
  const Index depth = block.rows();
  const Index whole = block.cols() / kTileColumns * kTileColumns;
  for (Index k = 0; k < depth; ++k) {
    const double* row = block.data() + k * block.outerStride();
    double* to = strips + k * kTileColumns;
    for (Index j = 0; j < whole; j += kTileColumns) {
      _mm256_storeu_pd(to + j * depth, _mm256_loadu_pd(row + j));
      _mm256_storeu_pd(to + j * depth + 4, _mm256_loadu_pd(row + j + 4));
    }
    if (whole == block.cols()) continue;
    for (Index j = 0; j < kTileColumns; ++j) {
      to[whole * depth + j] = whole + j < block.cols() ? row[whole + j] : 0;
    }
  }
  for (Index j = 0; j < block.cols(); j += kTileColumns) {
    *extent++ = find_extent<kTileColumns>(strips + j * depth, depth);
  }
}

ERGODIC_AVX2 void add_tile(const double* left, const double* right, Index depth,
                           double* tile, Index stride) {
  __m256d low[kTileRows];
  __m256d high[kTileRows];
#pragma GCC unroll 6
  for (Index i = 0; i < kTileRows; ++i) {
    low[i] = high[i] = _mm256_setzero_pd();
    __builtin_prefetch(tile + i * stride + kTileColumns - 1);
  }
#pragma GCC unroll 4
  for (Index k = 0; k < depth; ++k) {
    const __m256d right_low = _mm256_loadu_pd(right + k * kTileColumns);
    const __m256d right_high = _mm256_loadu_pd(right + k * kTileColumns + 4);
#pragma GCC unroll 6
    for (Index i = 0; i < kTileRows; ++i) {
      const __m256d factor = _mm256_set1_pd(left[k * kTileRows + i]);
      low[i] = _mm256_fmadd_pd(factor, right_low, low[i]);
      high[i] = _mm256_fmadd_pd(factor, right_high, high[i]);
    }
  }
#pragma GCC unroll 6
  for (Index i = 0; i < kTileRows; ++i) {
    double* row = tile + i * stride;
    _mm256_storeu_pd(row, _mm256_add_pd(_mm256_loadu_pd(row), low[i]));
    _mm256_storeu_pd(row + 4, _mm256_add_pd(_mm256_loadu_pd(row + 4), high[i]));
  }
}

// Four tiles side by side, from strips that are `apart`. Each entry gets the
// same sum as from add_tile(), in registers twice as wide.
__attribute__((target("avx512f"))) void add_wide_tile(const double* left,
                                                      const double* right,
                                                      Index apart, Index depth,
                                                      double* tile,
                                                      Index stride) {
  __m512d sums[kTileRows][kWideTiles];
#pragma GCC unroll 6
  for (Index i = 0; i < kTileRows; ++i) {
#pragma GCC unroll 4
    for (Index j = 0; j < kWideTiles; ++j) {
      sums[i][j] = _mm512_setzero_pd();
      __builtin_prefetch(tile + i * stride + (j + 1) * kTileColumns - 1);
    }
  }
  for (Index k = 0; k < depth; ++k) {
    __m512d across[kWideTiles];
#pragma GCC unroll 4
    for (Index j = 0; j < kWideTiles; ++j) {
      across[j] = _mm512_loadu_pd(right + j * apart + k * kTileColumns);
    }
#pragma GCC unroll 6
    for (Index i = 0; i < kTileRows; ++i) {
      const __m512d factor = _mm512_set1_pd(left[k * kTileRows + i]);
#pragma GCC unroll 4
      for (Index j = 0; j < kWideTiles; ++j) {
        sums[i][j] = _mm512_fmadd_pd(factor, across[j], sums[i][j]);
      }
    }
  }
#pragma GCC unroll 6
  for (Index i = 0; i < kTileRows; ++i) {
#pragma GCC unroll 4
    for (Index j = 0; j < kWideTiles; ++j) {
      double* part = tile + i * stride + j * kTileColumns;
      _mm512_storeu_pd(part, _mm512_add_pd(_mm512_loadu_pd(part), sums[i][j]));
    }
  }
}

// One factor's block, packed into strips.
struct Packed {
  Packed(Index n_strips, Index strip_size)
      : storage(n_strips * strip_size + kTileColumns), extents(n_strips) {
    void* first = storage.data();
    std::size_t space = storage.size() * sizeof(double);
    values = static_cast<double*>(
        std::align(kTileColumns * sizeof(double), 1, first, space));
  }
  Vector storage;
  // They begin at the start of a cache line.
  double* values;
  std::vector<Extent> extents;
};

void add_panel(const Packed& left, const Packed& right, Index depth,
               MatrixSpan sum) {
  constexpr Index kWideColumns = kWideTiles * kTileColumns;
  const bool has_wide = __builtin_cpu_supports("avx512f");
  for (Index i = 0; i < sum.rows(); i += kTileRows) {
    const Extent down = left.extents[i / kTileRows];
    const Index rows = std::min(kTileRows, sum.rows() - i);
    for (Index j = 0, columns = 0; j < sum.cols(); j += columns) {
      const bool wide =
          has_wide && rows == kTileRows && j + kWideColumns <= sum.cols();
      columns = wide ? kWideColumns : std::min(kTileColumns, sum.cols() - j);
      Extent across{depth, 0};
      for (Index at = j; at < j + columns; at += kTileColumns) {
        const Extent strip = right.extents[at / kTileColumns];
        if (strip.first == strip.last) continue;
        across = {std::min(across.first, strip.first),
                  std::max(across.last, strip.last)};
      }
      const Index first = std::max(down.first, across.first);
      const Index used = std::min(down.last, across.last) - first;
      if (used <= 0) continue;
      const double* a = left.values + i * depth + first * kTileRows;
      const double* b = right.values + j * depth + first * kTileColumns;
      if (wide) {
        add_wide_tile(a, b, depth * kTileColumns, used, &sum(i, j),
                      sum.outerStride());
      } else if (rows == kTileRows && columns == kTileColumns) {
        add_tile(a, b, used, &sum(i, j), sum.outerStride());
      } else {
        Eigen::Matrix<double, kTileRows, kTileColumns, Eigen::RowMajor> edge;
        edge.setZero();
        add_tile(a, b, used, edge.data(), kTileColumns);
        sum.block(i, j, rows, columns) += edge.topLeftCorner(rows, columns);
      }
    }
  }
}

void add_product_avx2(const MatrixView& left, const MatrixView& right,
                      MatrixSpan& sum) {
  const Index deepest = std::min(kPanelDepth, left.cols());
  const Index widest = std::min(kPanelWidth, right.cols());
  Packed strips((left.rows() + kTileRows - 1) / kTileRows, deepest * kTileRows);
  Packed panel((widest + kTileColumns - 1) / kTileColumns,
               deepest * kTileColumns);
  for (Index k = 0; k < left.cols(); k += kPanelDepth) {
    const Index depth = std::min(kPanelDepth, left.cols() - k);
    pack_left(left.middleCols(k, depth), strips.values, strips.extents.data());
    for (Index j = 0; j < right.cols(); j += kPanelWidth) {
      const Index width = std::min(kPanelWidth, right.cols() - j);
      pack_right(right.block(k, j, depth, width), panel.values,
                 panel.extents.data());
      add_panel(strips, panel, depth, sum.middleCols(j, width));
    }
  }
}

#endif

}  // namespace

void add_product(const MatrixView& left, const MatrixView& right,
                 MatrixSpan sum, [[maybe_unused]] Instructions kernel) {
  if (sum.size() == 0 || left.cols() == 0) return;
#ifdef ERGODIC_AVX2
  if (kernel == Instructions::kAvx2) {
    add_product_avx2(left, right, sum);
    return;
  }
#endif
  sum.noalias() += left * right;
}

Matrix product(const MatrixView& left, const MatrixView& right,
               const Execution& execution) {
  Matrix result = Matrix::Zero(left.rows(), right.cols());
  // Each band of rows packs `right` again, so bands are few, and even in
  // number to suit the default of two threads.
  const Index rows = left.rows();
  const Index n_bands = rows < 192 ? 1 : 2 * ((rows + 1023) / 1024);
  parallel_for(n_bands, execution, [&](std::size_t task, const Worker&) {
    const Index band = static_cast<Index>(task);
    const Index top = rows * band / n_bands;
    const Index height = rows * (band + 1) / n_bands - top;
    add_product(left.middleRows(top, height), right,
                result.middleRows(top, height));
  });
  return result;
}

}  // namespace ergodic
