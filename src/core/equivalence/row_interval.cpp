#include "core/equivalence/row_interval.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace ergodic {
namespace {

// A set of successors: the moves into it, and its chance under the reference.
// Every set holds the reference's zeros, which can only add to Q(A) - P(A).
struct Set {
  double hits;
  double chance;
};

// The sets of the first 0, 1, 2, ... cells, by falling `key`.
template <typename Key>
std::vector<Set> nested_sets(const ObservedRow& row, const Key& key) {
  std::vector<int> cells(row.chances.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::stable_sort(cells.begin(), cells.end(),
                   [&](int a, int b) { return key(a) > key(b); });
  std::vector<Set> sets{{row.forbidden, 0}};
  for (const int cell : cells) {
    sets.push_back({sets.back().hits + row.counts[cell],
                    sets.back().chance + row.chances[cell]});
  }
  return sets;
}

std::vector<Set> sets_by_ratio(const ObservedRow& row) {
  return nested_sets(row,
                     [&](int j) { return row.counts[j] / row.chances[j]; });
}

double upper_by_every_set(const ObservedRow& row,
                          const std::function<double(double)>& limit) {
  std::vector<Set> sets{{row.forbidden, 0}};
  for (std::size_t cell = 0; cell < row.chances.size(); ++cell) {
    for (std::size_t i = 0, size = sets.size(); i < size; ++i) {
      sets.push_back({sets[i].hits + row.counts[cell],
                      sets[i].chance + row.chances[cell]});
    }
  }
  if (!row.has_zeros) sets.erase(sets.begin());
  std::sort(sets.begin(), sets.end(), [](const Set& a, const Set& b) {
    return a.hits != b.hits ? a.hits > b.hits : a.chance < b.chance;
  });
  // The limit falls with the hits, so the last one bounds the next.
  double best = 0;
  double last = 1;
  for (const Set& set : sets) {
    if (last - set.chance <= best) continue;
    last = limit(set.hits);
    best = std::max(best, last - set.chance);
  }
  return best;
}

// The least chance of a fractional set with given hits is convex in the hits
// (Neyman and Pearson), so the objective is concave: a golden section finds it.
double upper_by_fractions(const ObservedRow& row,
                          const std::function<double(double)>& limit) {
  const std::vector<Set> sets = sets_by_ratio(row);
  const auto objective = [&](double hits) {
    const auto above =
        std::lower_bound(sets.begin(), sets.end() - 1, hits,
                         [](const Set& set, double x) { return set.hits < x; });
    if (above == sets.begin()) return limit(hits);
    const Set& below = *(above - 1);
    return limit(hits) - below.chance -
           (above->chance - below.chance) * (hits - below.hits) /
               (above->hits - below.hits);
  };
  constexpr double kGolden = 0.6180339887498949;
  double low = sets.front().hits;
  double high = sets.back().hits;
  double left = objective(high - kGolden * (high - low));
  double right = objective(low + kGolden * (high - low));
  for (int step = 0; step < 50; ++step) {
    if (left < right) {
      low = high - kGolden * (high - low);
      left = right;
      right = objective(low + kGolden * (high - low));
    } else {
      high = low + kGolden * (high - low);
      right = left;
      left = objective(high - kGolden * (high - low));
    }
  }
  // The slack covers the bracket that is left.
  return std::max(left, right) + 1e-9;
}

// The mean distance from the reference of `moves` draws from the shares in
// `truth`, by the normal approximation.
double mean_distance(const ObservedRow& truth, double moves) {
  double sum = truth.forbidden;
  for (std::size_t j = 0; j < truth.chances.size(); ++j) {
    const double q = truth.counts[j];
    const double gap = std::abs(q - truth.chances[j]);
    const double spread = std::sqrt(2 * q * std::max(1 - q, 0.0) / moves);
    sum += spread > 0 ? gap * std::erf(gap / spread) +
                            0.5641895835477563 * spread *
                                std::exp(-std::pow(gap / spread, 2))
                      : gap;
  }
  return sum / 2;
}

}  // namespace

double ObservedRow::total() const {
  return std::accumulate(counts.begin(), counts.end(), forbidden);
}

double upper_distance(const ObservedRow& row, const ChanceLimit& limit,
                      double surprise) {
  const double total = row.total();
  if (total == 0) return 1;
  const auto at = [&](double hits) { return limit(hits, total, surprise); };
  return std::min(1.0, row.chances.size() <= kMostEnumerated
                           ? upper_by_every_set(row, at)
                           : upper_by_fractions(row, at));
}

// The error is split evenly among the sizes of set, and then within each size,
// so that a departure in a few cells of a wide row pays little for the union.
double lower_distance(const ObservedRow& row, const ChanceLimit& limit,
                      double surprise) {
  const double total = row.total();
  const int width = static_cast<int>(row.chances.size());
  const int least = row.has_zeros ? 0 : 1;
  double best = 0;
  if (total == 0) return best;
  const auto excess = [&](int j) {
    return row.counts[j] - total * row.chances[j];
  };
  for (const std::vector<Set>& sets :
       {sets_by_ratio(row), nested_sets(row, excess)}) {
    double log_sets = 0;
    for (int size = 0; size < width; ++size) {
      const Set& set = sets[size];
      // Neighbouring sizes of a wide row give nearly the same limit.
      const int stride = 1 + std::min(size, width - size) / 8;
      if (size >= least && size % stride == 0 &&
          set.hits / total - set.chance > best) {
        const double cost = surprise + std::log(width - least) + log_sets;
        best = std::max(best,
                        1 - limit(total - set.hits, total, cost) - set.chance);
      }
      log_sets += std::log((width - size) / (size + 1.0));
    }
  }
  return best;
}

double signal_share(const ObservedRow& row) {
  const double total = row.total();
  if (total == 0) return 0;
  if (row.forbidden > 0) return 1;
  double g = 0;
  for (std::size_t j = 0; j < row.chances.size(); ++j) {
    const double n = row.counts[j];
    if (n > 0) g += 2 * n * (std::log(n / total) - std::log(row.chances[j]));
  }
  const double noise = 2 * (static_cast<double>(row.chances.size()) - 1);
  return g > noise ? std::sqrt(1 - noise / g) : 0;
}

double least_moves(double total, const std::function<bool(double)>& settles) {
  double low = std::log2(1.1 * total + 1);
  double high = 53;
  for (int step = 0; step < 11; ++step) {
    const double middle = (low + high) / 2;
    (settles(std::ceil(std::exp2(middle))) ? high : low) = middle;
  }
  return high < 53 ? std::ceil(std::exp2(high))
                   : std::numeric_limits<double>::infinity();
}

double moves_needed(const ObservedRow& row, const ChanceLimit& limit,
                    const IntervalSettings& settings) {
  const double total = row.total();
  const double share = signal_share(row);
  const double scale = share / std::max(total, 1.0);
  ObservedRow truth = row;
  truth.forbidden *= scale;
  for (std::size_t j = 0; j < row.chances.size(); ++j) {
    truth.counts[j] = (1 - share) * row.chances[j] + scale * row.counts[j];
  }
  const double infinite = std::numeric_limits<double>::infinity();
  const double distance = mean_distance(truth, infinite);
  const auto settles = [&](double moves) {
    ObservedRow future = truth;
    future.forbidden *= moves;
    for (double& count : future.counts) count *= moves;
    if (distance > settings.tolerance) {
      return lower_distance(future, limit, settings.lower_surprise) >
             settings.tolerance;
    }
    return upper_distance(future, limit, settings.upper_surprise) - distance +
               mean_distance(truth, moves) <
           settings.tolerance;
  };
  return least_moves(total, settles);
}

}  // namespace ergodic
