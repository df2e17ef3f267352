// Compares draws with the distribution that they should have.
#pragma once

#include <cmath>
#include <limits>
#include <map>

// Pearson's statistic as a z-score, by Wilson and Hilferty's cube root. Rare
// outcomes are pooled, and an impossible one gives infinity.
template <typename Outcome>
double misfit(const std::map<Outcome, double>& chances,
              std::map<Outcome, double> seen) {
  double draws = 0;
  for (const auto& [outcome, n] : seen) {
    if (chances.count(outcome) == 0)
      return std::numeric_limits<double>::infinity();
    draws += n;
  }
  double statistic = 0;
  double freedom = -1;
  double observed = 0;
  double expected = 0;
  double left = draws;
  for (const auto& [outcome, chance] : chances) {
    observed += seen[outcome];
    expected += draws * chance;
    left -= draws * chance;
    if (expected < 10 || (left < 10 && outcome != chances.rbegin()->first))
      continue;
    statistic += std::pow(observed - expected, 2) / expected;
    ++freedom;
    observed = expected = 0;
  }
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}
