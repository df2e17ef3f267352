#include "core/equivalence/ratio_interval.h"

#include <algorithm>

namespace ergodic {

RatioInterval ratio_interval(const ObservedCell& cell, const ChanceLimit& limit,
                             const IntervalSettings& settings) {
  const auto above = [&](double surprise) {
    return limit(cell.hits, cell.total, surprise) / cell.chance;
  };
  const auto below = [&](double surprise) {
    return (1 - limit(cell.total - cell.hits, cell.total, surprise)) /
           cell.chance;
  };
  RatioInterval interval{below(settings.upper_surprise),
                         above(settings.upper_surprise)};
  if (interval.lower > 1) {
    interval.lower = std::max(below(settings.lower_surprise), 1.0);
  }
  if (interval.upper < 1) {
    interval.upper = std::min(above(settings.lower_surprise), 1.0);
  }
  return interval;
}

double moves_needed(const ObservedCell& cell, const ChanceLimit& limit,
                    const IntervalSettings& settings) {
  const double share = signal_share(
      {{cell.chance, 1 - cell.chance}, {cell.hits, cell.total - cell.hits}});
  const double truth =
      (1 - share) * cell.chance + share * cell.hits / std::max(cell.total, 1.0);
  const double most = settings.tolerance;
  return least_moves(cell.total, [&](double moves) {
    const auto [lower, upper] =
        ratio_interval({cell.chance, truth * moves, moves}, limit, settings);
    return (lower > 1 / most && upper < most) || lower > most ||
           upper < 1 / most;
  });
}

}  // namespace ergodic
