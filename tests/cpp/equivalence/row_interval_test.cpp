#include "core/equivalence/row_interval.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/equivalence/chance_limit.h"
#include "core/random/stream.h"

namespace ergodic {
namespace {

// The exact chance that the limit ever falls under `q` in `most` trials.
double chance_of_missing(double q, int most, double surprise) {
  std::vector<double> alive{1};
  double missed = 0;
  int least = 0;
  for (int trials = 1; trials <= most; ++trials) {
    alive.push_back(0);
    for (int hits = trials; hits >= least; --hits) {
      alive[hits] =
          alive[hits] * (1 - q) + (hits > 0 ? alive[hits - 1] * q : 0);
    }
    for (; anytime_limit(least, trials, surprise) < q; ++least) {
      missed += alive[least];
      alive[least] = 0;
    }
  }
  return missed;
}

TEST(ChanceLimit, HoldsAtEveryLookAndUsesItsErrorBudget) {
  for (const double q : {0.02, 0.3, 0.5, 0.95}) {
    const double missed = chance_of_missing(q, 4000, -std::log(0.05));
    EXPECT_LE(missed, 0.05) << q;
    EXPECT_GE(missed, 0.012) << q;
  }
}

TEST(ChanceLimit, IsIncreasingAndConcaveInTheHits) {
  for (const double trials : {100.0, 1e5, 1e15}) {
    const auto at = [&](int i) {
      return anytime_limit(trials * i / 100, trials, 3);
    };
    for (int i = 1; i < 100; ++i) {
      EXPECT_GE(at(i), at(i - 1));
      EXPECT_GT(at(i), i / 100.0);
      EXPECT_GE(2 * at(i) + 1e-9, at(i - 1) + at(i + 1));
    }
  }
}

TEST(RowInterval, TheUpperEndMatchesOrBoundsEverySet) {
  Stream stream(1, 0);
  for (const int width : {2, 5, 10, 11, 13}) {
    ObservedRow row{{}, {}, true, 1};
    for (int j = 0; j < width; ++j) {
      row.chances.push_back(2.0 * (j + 1) / (width * (width + 1)));
      row.counts.push_back(static_cast<double>(stream.below(20U * j + 5)));
    }
    double best = 0;
    for (int set = 0; set < 1 << width; ++set) {
      double hits = 1;
      double chance = 0;
      for (int j = 0; j < width; ++j) {
        if ((set >> j) % 2 == 0) continue;
        hits += row.counts[j];
        chance += row.chances[j];
      }
      best = std::max(best, anytime_limit(hits, row.total(), 3) - chance);
    }
    const double upper = upper_distance(row, anytime_limit, 3);
    EXPECT_GE(upper, best - 1e-12);
    EXPECT_LE(upper, best + (width <= kMostEnumerated ? 1e-12 : 0.002));
  }
}

TEST(RowInterval, BothEndsCloseOnTheDistance) {
  const ObservedRow row{{0.5, 0.3, 0.2}, {4e11, 3.5e11, 2.5e11}, false, 0};
  EXPECT_NEAR(lower_distance(row, anytime_limit, 3), 0.1 - 5e-6, 5e-6);
  EXPECT_NEAR(upper_distance(row, anytime_limit, 3), 0.1 + 5e-6, 5e-6);
}

}  // namespace
}  // namespace ergodic
