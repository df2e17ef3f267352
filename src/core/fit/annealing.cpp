#include "core/fit/annealing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

// The temperatures of the first and the last sweep, in units of log-likelihood.
constexpr double kHottest = 8;
constexpr double kCoolest = 0.5;

// The likelihood of a class is a signed sum of n log n over its tallies: those
// of its moves, less those of their states, and that of its units.
struct Tally {
  int place;
  int count;
  double sign;
};

std::vector<std::vector<Tally>> unit_tallies(const SparseRows& counts,
                                             const std::vector<int>& origins,
                                             int n_places) {
  const int n_moves = static_cast<int>(origins.size());
  std::vector<std::vector<Tally>> units(counts.n_rows());
  for (int unit = 0; unit < counts.n_rows(); ++unit) {
    std::vector<Tally>& own = units[unit];
    own.push_back({n_places - 1, 1, 1});
    for (int at = counts.begin(unit); at < counts.end(unit); ++at) {
      const int count = static_cast<int>(counts.values[at]);
      const int place = n_moves + origins[counts.columns[at]];
      own.push_back({counts.columns[at], count, 1});
      const auto found = std::find_if(own.begin(), own.end(), [&](Tally tally) {
        return tally.place == place;
      });
      if (found == own.end()) {
        own.push_back({place, count, -1});
      } else {
        found->count += count;
      }
    }
  }
  return units;
}

}  // namespace

std::vector<int> anneal_classes(const SparseRows& counts,
                                const std::vector<int>& origins, int n_classes,
                                int n_sweeps, Stream& stream,
                                const Worker& worker) {
  const int n_places = static_cast<int>(origins.size()) +
                       *std::max_element(origins.begin(), origins.end()) + 2;
  const std::vector<std::vector<Tally>> units =
      unit_tallies(counts, origins, n_places);
  std::vector<double> n_log_n(static_cast<std::size_t>(std::accumulate(
      counts.values.begin(), counts.values.end(), counts.n_rows() + 1.0)));
  for (std::size_t n = 1; n < n_log_n.size(); ++n) {
    n_log_n[n] = static_cast<double>(n) * std::log(n);
  }
  std::vector<std::vector<int>> totals(n_classes, std::vector<int>(n_places));
  std::vector<int> classes(units.size());
  const auto count_in = [&](std::size_t unit, int times) {
    for (const Tally& tally : units[unit]) {
      totals[classes[unit]][tally.place] += times * tally.count;
    }
  };
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    classes[unit] = static_cast<int>(stream.below(n_classes));
    count_in(unit, 1);
  }
  std::vector<double> gains(n_classes);
  for (int sweep = 1; sweep <= n_sweeps; ++sweep) {
    worker.checkpoint();
    const double temperature =
        kHottest * std::pow(kCoolest / kHottest, 1.0 * sweep / n_sweeps);
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      count_in(unit, -1);
      for (int own = 0; own < n_classes; ++own) {
        // Gumbel's noise makes the largest gain a draw by their exponentials.
        gains[own] = -temperature * std::log(-std::log(stream.uniform()));
        for (const auto [place, count, sign] : units[unit]) {
          const int total = totals[own][place];
          gains[own] += sign * (n_log_n[total + count] - n_log_n[total]);
        }
      }
      classes[unit] = static_cast<int>(
          std::max_element(gains.begin(), gains.end()) - gains.begin());
      count_in(unit, 1);
    }
  }
  return classes;
}

}  // namespace ergodic
