// The loops of kernels.h, four numbers at a time. Arithmetic on vectors uses
// the compiler's own operators.
#include <algorithm>
#include <limits>

#include "core/transport/somcot/kernels.h"

#ifdef ERGODIC_AVX2

#include <immintrin.h>

namespace ergodic {
namespace {

using Four = __m256d;

// Added to a whole power of two, it leaves that power's bits lowest.
constexpr double kPowerBias = 0x1p52 + 1023;

const RunKernels& portable() { return run_kernels(Instructions::kPortable); }

ERGODIC_AVX2 inline Four all(double value) { return _mm256_set1_pd(value); }
ERGODIC_AVX2 inline Four load(const double* at) { return _mm256_loadu_pd(at); }
ERGODIC_AVX2 inline void store(double* at, Four v) { _mm256_storeu_pd(at, v); }
ERGODIC_AVX2 inline Four larger(Four a, Four b) { return _mm256_max_pd(a, b); }
ERGODIC_AVX2 inline Four fused(Four a, Four b, Four c) {
  return _mm256_fmadd_pd(a, b, c);
}
ERGODIC_AVX2 inline double total(Four v) {
  return (v[0] + v[2]) + (v[1] + v[3]);
}
ERGODIC_AVX2 inline double top_of(Four v) {
  v = larger(v, _mm256_permute_pd(v, 5));
  return larger(v, _mm256_permute2f128_pd(v, v, 1))[0];
}
ERGODIC_AVX2 inline Four within(Four v, Four radius) {
  return _mm256_min_pd(larger(v, -radius), radius);
}

ERGODIC_AVX2 inline Four power_of_two(Four biased) {
  return _mm256_castsi256_pd(
      _mm256_slli_epi64(_mm256_castpd_si256(biased), 52));
}

// exp(x) / 2^power, for the nearest whole power. What is left of x is at most
// log(2) / 2, where the series to x^12 errs by under 3e-16.
ERGODIC_AVX2 inline Four fraction_of(Four x, Four& power) {
  power = _mm256_round_pd(x * all(1 / kLog2),
                          _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  const Four r =
      fused(power, all(-2.3190468138462996e-17), fused(power, all(-kLog2), x));
  // The even and the odd terms are summed side by side.
  const Four square = r * r;
  Four even = fused(all(1.0 / 479001600), square, all(1.0 / 3628800));
  Four odd = fused(all(1.0 / 39916800), square, all(1.0 / 362880));
  even = fused(even, square, all(1.0 / 40320));
  odd = fused(odd, square, all(1.0 / 5040));
  even = fused(even, square, all(1.0 / 720));
  odd = fused(odd, square, all(1.0 / 120));
  even = fused(even, square, all(1.0 / 24));
  odd = fused(odd, square, all(1.0 / 6));
  even = fused(even, square, all(0.5));
  return fused(fused(odd, r, even), square, r) + all(1);
}

ERGODIC_AVX2 inline Four exponential(Four x) {
  Four power;
  const Four fraction = fraction_of(x, power);
  const Four scale = power_of_two(power + all(kPowerBias));
  const Four kept = _mm256_cmp_pd(x, all(kLeastExponent), _CMP_GE_OQ);
  return _mm256_and_pd(fraction, kept) * _mm256_and_pd(scale, kept);
}

ERGODIC_AVX2 double greatest(const double* values, std::size_t n) {
  if (n < 4) return *std::max_element(values, values + n);
  Four top = load(values + n - 4);
  for (std::size_t i = 0; i + 4 < n; i += 4)
    top = larger(top, load(values + i));
  return top_of(top);
}

// The last four overlap those before, so they are read first.
ERGODIC_AVX2 void exponentiate(const double* values, double shift,
                               std::size_t n, double* out) {
  if (n < 4) return portable().exponentiate(values, shift, n, out);
  const Four last = exponential(load(values + n - 4) - all(shift));
  for (std::size_t i = 0; i + 4 < n; i += 4) {
    store(out + i, exponential(load(values + i) - all(shift)));
  }
  store(out + n - 4, last);
}

ERGODIC_AVX2 void split_exponents(double* logs, std::size_t n, double* powers) {
  for (std::size_t i = 0; i < n; i += 4) {
    Four power;
    store(logs + i, fraction_of(load(logs + i), power));
    store(powers + i, power);
  }
}

ERGODIC_AVX2 double greatest_power(const ExtendedTable& table) {
  const std::size_t width = table.n_columns;
  const Four none = all(std::numeric_limits<double>::lowest());
  Four top = none;
  for (int i = 0; i < table.n_rows; i += 4) {
    const double* cells = table.cells.powers + i * width;
    Four tops[4] = {none, none, none, none};
    for (std::size_t j = 0; j < width; j += 4) {
      const Four column = load(table.columns.powers + j);
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        tops[k] = larger(tops[k], column + load(cells + k * width + j));
      }
    }
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      top = larger(top, tops[k] + all(table.rows.powers[i + k]));
    }
  }
  return top_of(top);
}

// Two rows at a time, which is what the registers hold.
ERGODIC_AVX2 void sum_table(const ExtendedTable& table, double weight,
                            double power, TableSums sums) {
  const std::size_t width = table.n_columns;
  const ExtendedRun columns = table.columns;
  const ExtendedRun cells = table.cells;
  const Four least = all(kLeastPower + kPowerBias);
  std::fill_n(sums.columns, width, 0.0);
  for (int i = 0; i < table.n_rows; i += 2) {
    Four fractions[2];
    Four powers[2];
    Four row_sums[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; ++k) {
      fractions[k] = all(weight * table.rows.fractions[i + k]);
      powers[k] = all(power + table.rows.powers[i + k] + kPowerBias);
      row_sums[k] = all(0);
    }
    for (std::size_t j = 0; j < width; j += 4) {
      const Four column_power = load(columns.powers + j);
      const Four column_fraction = load(columns.fractions + j);
      Four column_sum = load(sums.columns + j);
#pragma GCC unroll 2
      for (int k = 0; k < 2; ++k) {
        const std::size_t at = (i + k) * width + j;
        const Four biased = powers[k] + column_power + load(cells.powers + at);
        const Four term = column_fraction * load(cells.fractions + at) *
                          power_of_two(larger(biased, least));
        row_sums[k] = fused(term, fractions[k], row_sums[k]);
        column_sum = fused(term, fractions[k], column_sum);
        store(sums.cells + at,
              fused(term, fractions[k], load(sums.cells + at)));
      }
      store(sums.columns + j, column_sum);
    }
    sums.rows[i] = total(row_sums[0]);
    sums.rows[i + 1] = total(row_sums[1]);
  }
}

ERGODIC_AVX2 double multiply(const double* a, const double* b, double factor,
                             std::size_t n, double* out) {
  Four sums = all(0);
  std::size_t i = 0;
  for (; i + 4 <= n; i += 4) {
    const Four product = all(factor) * load(a + i) * load(b + i);
    store(out + i, product);
    sums += product;
  }
  double sum = total(sums);
  for (; i < n; ++i) sum += out[i] = factor * a[i] * b[i];
  return sum;
}

ERGODIC_AVX2 void plain_step(const StepRule& rule, const double* excess,
                             DualRun run) {
  const Four eta = all(rule.eta);
  const Four descent = all(-rule.beta);
  const Four radius = all(rule.radius);
  std::size_t i = 0;
  for (; i + 4 <= run.size; i += 4) {
    const Four dual = load(run.duals + i);
    store(run.logs + i, fused(eta, dual, load(run.logs + i)));
    store(run.duals + i,
          within(fused(descent, load(excess + i), dual), radius));
  }
  _mm256_zeroupper();
  portable().plain_step(rule, excess + i,
                        {run.duals + i, run.logs + i, run.size - i});
}

}  // namespace

const RunKernels& avx2_kernels() {
  static const RunKernels kernels{greatest,       exponentiate, split_exponents,
                                  greatest_power, sum_table,    multiply,
                                  plain_step};
  return kernels;
}

}  // namespace ergodic

#endif
