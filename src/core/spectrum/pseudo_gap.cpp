#include "core/spectrum/pseudo_gap.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "core/chain/dense_rows.h"
#include "core/spectrum/gap.h"
#include "core/spectrum/powers.h"
#include "core/support/product.h"
#include "core/support/symmetric_eigen.h"

namespace ergodic {
namespace {

// g(k) for each k that has been tried.
using Tried = std::map<double, double>;

// g(k), where `power` is P^k.
Gap evaluate(const Matrix& power, const ExtendedVector& stationary,
             const SolverSettings& settings) {
  const Matrix scaled = centred(power, stationary);
  const double gap = 1 - symmetric_radius(product(scaled, scaled.transpose(),
                                                  settings.execution));
  // Where masses underflow so do entries of the power, and its reversal is
  // lost.
  const bool in_range =
      std::all_of(stationary.begin(), stationary.end(),
                  [](ExtendedRange mass) { return mass.value() > 1e-290; });
  if (gap >= 1e-4 || !in_range) return {std::max(gap, 0.0), {}};
  const Gap small = singular_gap(matrix_to_rows(power), stationary, settings);
  return {small.value * (2 - small.value), small.report};
}

// A bound on g(k) / k strictly between `low` and the next value tried.
double bound_after(const Tried& tried, Tried::const_iterator low) {
  const auto high = std::next(low);
  const double first = low->first + 1;
  const double middle = std::floor((low->first + high->first) / 2);
  if (middle <= low->first || middle >= high->first) return 0;
  double rate = HUGE_VAL;
  if (high->second < 1 - 1e-10) {
    const double single = -std::log1p(-tried.begin()->second);
    const double excess = -std::log1p(-high->second) - high->first * single;
    rate = single + std::max(excess, 0.0) / first;
  }
  for (auto far = tried.find(std::exp2(std::ceil(std::log2(high->first))));
       far != tried.end(); far = tried.find(2 * far->first)) {
    if (far->second > 1 - 1e-10 || far->first < high->first) continue;
    rate = std::min(rate,
                    -std::log1p(-far->second) / (far->first - high->first + 2));
  }
  return std::min(high->second, -std::expm1(-rate * first)) / first;
}

}  // namespace

PseudoGap pseudo_spectral_gap(Matrix chain, const ExtendedVector& stationary,
                              PseudoGapSearch search,
                              const SolverSettings& settings) {
  Powers powers(std::move(chain), settings);
  Tried tried;
  PseudoGap best;
  const auto attempt = [&](double k) {
    const Gap found = evaluate(powers.power(k), stationary, settings);
    const double gap = tried[k] = found.value;
    best.converged = best.converged && found.report.converged;
    ++best.evaluations;
    if (gap / k > best.value) {
      best.value = gap / k;
      best.k = k;
    }
    return gap;
  };

  // Going on to four times the last k that could win tightens the bounds.
  double last = 1;
  for (int level = 0; level < Powers::kMaxLevel; ++level) {
    last = std::ldexp(1.0, level);
    const double gap = attempt(last);
    if (best.value * last >= 4) break;
    if (gap > 1 - 1e-6 && best.value * (last + 1) >= 1) break;
  }

  while (true) {
    auto widest = tried.cbegin();
    double bound = 0;
    for (auto low = tried.cbegin(); std::next(low) != tried.cend(); ++low) {
      const double own = bound_after(tried, low);
      if (own > bound) {
        bound = own;
        widest = low;
      }
    }
    if (bound <= best.value * (1 + search.tolerance) ||
        best.evaluations >= search.max_evaluations) {
      best.upper = std::max({best.value, bound, 1 / (last + 1)});
      return best;
    }
    attempt(std::floor((widest->first + std::next(widest)->first) / 2));
  }
}

}  // namespace ergodic
