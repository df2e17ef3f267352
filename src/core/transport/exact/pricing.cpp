#include "core/transport/exact/pricing.h"

#include <algorithm>

#ifdef ERGODIC_AVX2
#include <immintrin.h>
#endif

namespace ergodic {
namespace {

Offer cheapest_portable(const CostRows& costs, const double* potentials,
                        int first, int last, double limit) {
  const double* sinks = potentials + costs.n_sources;
  Offer best{{-1, 0}, limit};
  double best_sum = 0;
  for (int i = first; i < last; ++i) {
    const double* row = costs.rows[i];
    double least = row[0] + sinks[0];
    for (int j = 1; j < costs.n_sinks; ++j) {
      least = std::min(least, row[j] + sinks[j]);
    }
    if (least - potentials[i] < best.reduced_cost) {
      best = {{i, 0}, least - potentials[i]};
      best_sum = least;
    }
  }
  if (best.route.source < 0) return best;
  const double* row = costs.rows[best.route.source];
  int& sink = best.route.sink;
  while (sink + 1 < costs.n_sinks && row[sink] + sinks[sink] > best_sum) ++sink;
  return best;
}

#ifdef ERGODIC_AVX2

ERGODIC_AVX2 inline __m256d sums_at(const double* row, const double* sinks,
                                    int at) {
  return _mm256_add_pd(_mm256_loadu_pd(row + at), _mm256_loadu_pd(sinks + at));
}

// The least sum in each of four rows. The last load overlaps the one before.
ERGODIC_AVX2 inline __m256d least_sums(const double* const* rows,
                                       const double* sinks, int n_sinks) {
  __m256d a = sums_at(rows[0], sinks, n_sinks - 4);
  __m256d b = sums_at(rows[1], sinks, n_sinks - 4);
  __m256d c = sums_at(rows[2], sinks, n_sinks - 4);
  __m256d d = sums_at(rows[3], sinks, n_sinks - 4);
  for (int j = 0; j < n_sinks - 4; j += 4) {
    a = _mm256_min_pd(a, sums_at(rows[0], sinks, j));
    b = _mm256_min_pd(b, sums_at(rows[1], sinks, j));
    c = _mm256_min_pd(c, sums_at(rows[2], sinks, j));
    d = _mm256_min_pd(d, sums_at(rows[3], sinks, j));
  }
  a = _mm256_min_pd(_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b));
  c = _mm256_min_pd(_mm256_unpacklo_pd(c, d), _mm256_unpackhi_pd(c, d));
  return _mm256_min_pd(_mm256_permute2f128_pd(a, c, 0x20),
                       _mm256_permute2f128_pd(a, c, 0x31));
}

ERGODIC_AVX2 Offer cheapest_avx2(const CostRows& costs,
                                 const double* potentials, int first, int last,
                                 double limit) {
  const int n_sinks = costs.n_sinks;
  if (n_sinks < 4 || last - first < 4) {
    return cheapest_portable(costs, potentials, first, last, limit);
  }
  const double* sinks = potentials + costs.n_sources;
  Offer best{{-1, 0}, limit};
  double best_sum = 0;
  for (int next = first; next < last; next += 4) {
    const int i = std::min(next, last - 4);
    const __m256d sums = least_sums(costs.rows + i, sinks, n_sinks);
    const __m256d reduced =
        _mm256_sub_pd(sums, _mm256_loadu_pd(potentials + i));
    __m256d least = _mm256_min_pd(reduced, _mm256_permute_pd(reduced, 5));
    least = _mm256_min_pd(least, _mm256_permute2f128_pd(least, least, 1));
    if (!(least[0] < best.reduced_cost)) continue;
    const int lane = __builtin_ctz(
        _mm256_movemask_pd(_mm256_cmp_pd(reduced, least, _CMP_EQ_OQ)));
    best = {{i + lane, 0}, least[0]};
    best_sum = sums[lane];
  }
  if (best.route.source < 0) return best;
  // Going backwards, without a branch, leaves the first match.
  const double* row = costs.rows[best.route.source];
  const __m256d wanted = _mm256_set1_pd(best_sum);
  int found_at = 0;
  int found_lanes = 1;
  for (int next = n_sinks - 4; next > -4; next -= 4) {
    const int j = std::max(next, 0);
    const int lanes = _mm256_movemask_pd(
        _mm256_cmp_pd(sums_at(row, sinks, j), wanted, _CMP_EQ_OQ));
    found_at = lanes != 0 ? j : found_at;
    found_lanes = lanes != 0 ? lanes : found_lanes;
  }
  best.route.sink = found_at + __builtin_ctz(found_lanes);
  return best;
}

#endif

}  // namespace

PricingKernel pricing_kernel([[maybe_unused]] Instructions instructions) {
#ifdef ERGODIC_AVX2
  if (instructions == Instructions::kAvx2) return cheapest_avx2;
#endif
  return cheapest_portable;
}

}  // namespace ergodic
