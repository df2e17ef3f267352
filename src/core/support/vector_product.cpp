#include "core/support/vector_product.h"

#ifdef ERGODIC_AVX2
#include <immintrin.h>
#endif

namespace ergodic {
namespace {

using Eigen::Index;

#ifdef ERGODIC_AVX2

// The rows that are read side by side.
constexpr Index kRows = 8;

template <Index kCount>
ERGODIC_AVX2 void dot_rows(const double* a, Index stride, const double* x,
                           Index n, double* result) {
  __m256d sums[kCount];
#pragma GCC unroll 8
  for (Index i = 0; i < kCount; ++i) sums[i] = _mm256_setzero_pd();
  const Index whole = n / 4 * 4;
  for (Index j = 0; j < whole; j += 4) {
    const __m256d factor = _mm256_loadu_pd(x + j);
#pragma GCC unroll 8
    for (Index i = 0; i < kCount; ++i) {
      sums[i] =
          _mm256_fmadd_pd(_mm256_loadu_pd(a + i * stride + j), factor, sums[i]);
    }
  }
#pragma GCC unroll 8
  for (Index i = 0; i < kCount; ++i) {
    double sum = (sums[i][0] + sums[i][1]) + (sums[i][2] + sums[i][3]);
    for (Index j = whole; j < n; ++j) sum += a[i * stride + j] * x[j];
    result[i] = sum;
  }
}

template <Index kCount>
ERGODIC_AVX2 void add_few_rows(const double* a, Index stride,
                               const double* weights, Index n, double* sum) {
  __m256d factors[kCount];
#pragma GCC unroll 8
  for (Index i = 0; i < kCount; ++i) factors[i] = _mm256_set1_pd(weights[i]);
  const Index whole = n / 4 * 4;
  for (Index j = 0; j < whole; j += 4) {
    __m256d part = _mm256_mul_pd(_mm256_loadu_pd(a + j), factors[0]);
#pragma GCC unroll 8
    for (Index i = 1; i < kCount; ++i) {
      part = _mm256_fmadd_pd(_mm256_loadu_pd(a + i * stride + j), factors[i],
                             part);
    }
    _mm256_storeu_pd(sum + j, _mm256_add_pd(_mm256_loadu_pd(sum + j), part));
  }
  for (Index j = whole; j < n; ++j) {
    double part = 0;
    for (Index i = 0; i < kCount; ++i) part += a[i * stride + j] * weights[i];
    sum[j] += part;
  }
}

#endif

}  // namespace

Vector times_vector(const MatrixView& a, const VectorView& x,
                    [[maybe_unused]] Instructions kernel) {
#ifdef ERGODIC_AVX2
  if (kernel == Instructions::kAvx2) {
    Vector result(a.rows());
    for (Index i = 0; i < a.rows();) {
      const bool many = i + kRows <= a.rows();
      (many ? dot_rows<kRows> : dot_rows<1>)(a.data() + i * a.outerStride(),
                                             a.outerStride(), x.data(),
                                             a.cols(), result.data() + i);
      i += many ? kRows : 1;
    }
    return result;
  }
#endif
  return a * x;
}

void add_rows(const MatrixView& a, const VectorView& weights, VectorSpan sum,
              [[maybe_unused]] Instructions kernel) {
#ifdef ERGODIC_AVX2
  if (kernel == Instructions::kAvx2) {
    for (Index i = 0; i < a.rows();) {
      const bool many = i + kRows <= a.rows();
      (many ? add_few_rows<kRows>
            : add_few_rows<1>)(a.data() + i * a.outerStride(), a.outerStride(),
                               weights.data() + i, a.cols(), sum.data());
      i += many ? kRows : 1;
    }
    return;
  }
#endif
  sum.noalias() += a.transpose() * weights;
}

}  // namespace ergodic
