#include "core/spectrum/gap_search.h"

#include <algorithm>
#include <array>

#include "core/spectrum/gap.h"
#include "core/spectrum/gap_method.h"

namespace ergodic {
namespace {

// Subtracting a modulus from one leaves nothing below this.
constexpr double kLeastGap = 1e-16;
// The multiple of `max_iteration_work` that the three methods have together.
constexpr double kBudget = 1.5;
// The turns that a promising method gets for each of another's.
constexpr double kFavour = 16;

SearchedGap take_turns(const ScaledChain& chain,
                       const SolverSettings& settings) {
  // In the order of GapRoute.
  const std::array methods{powers_method(chain, settings),
                           circle_method(chain, settings),
                           decay_method(chain, settings)};
  // Each method's work so far, and the share of the turns that it is due.
  std::array<double, 3> spent{};
  std::array<double, 3> share{1, 1, 1};
  double left = settings.max_iteration_work * kBudget;
  SearchedGap result;
  double least_verified = 1;
  while (true) {
    std::array<double, 3> claim{};
    for (std::size_t k = 0; k < claim.size(); ++k) {
      const double work = methods[k]->next_work();
      claim[k] = work <= left ? (spent[k] + work) / share[k] : HUGE_VAL;
    }
    const auto next = static_cast<std::size_t>(
        std::min_element(claim.begin(), claim.end()) - claim.begin());
    if (std::isinf(claim[next])) break;
    spent[next] += methods[next]->next_work();
    left -= methods[next]->next_work();
    const GapFinding found = methods[next]->advance();
    const auto route = static_cast<GapRoute>(next);
    const double gap = std::max(found.gap, kLeastGap);
    // Another method may have verified an eigenvalue that this one missed.
    if (found.settled && gap - found.error <= result.upper) {
      return {route, gap, found.error};
    }
    if (found.verified) {
      result.upper = std::min(result.upper, gap + found.error);
      least_verified = std::min(least_verified, gap);
      // A gap below the spacing of n points on the circle is that method's.
      if (route == GapRoute::kCircle && gap * chain.n_states() < 1) {
        share[next] = kFavour;
      }
    }
    if (route == GapRoute::kDecay) result.value = gap;
  }
  result.value = std::min(result.value, least_verified);
  return result;
}

}  // namespace

SearchedGap search_gap(const SparseRows& chain, const Stationary& stationary,
                       const SolverSettings& settings) {
  SearchedGap result =
      take_turns(ScaledChain(chain, stationary.mass), settings);
  // Every method relies on the stationary distribution to remove the 1.
  if (!stationary.report.converged) return {GapRoute::kNone, result.value};
  if (result.route != GapRoute::kNone) return result;
  const Gap singular = singular_gap(chain, stationary.mass, settings);
  if (singular.report.converged) {
    result.lower = std::min(singular.value * (1 - 1e-9), result.upper);
    result.value = std::max(result.value, result.lower);
  }
  return result;
}

}  // namespace ergodic
