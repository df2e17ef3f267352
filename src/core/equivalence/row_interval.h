// Confidence limits for the total variation between a row and its reference.
//
// That distance is the largest Q(A) - P(A) over sets A of successors. The set
// that attains it is fixed by the truth, so the upper limit needs a limit for
// one chance only, with no union over sets. The lower limit does need a union.
#pragma once

#include <functional>
#include <vector>

namespace ergodic {

struct ObservedRow {
  // The positive entries of the reference, and the moves into each.
  std::vector<double> chances;
  std::vector<double> counts;
  // Has the reference any zeros in this row, and how many moves went there?
  bool has_zeros = false;
  double forbidden = 0;

  double total() const;
};

// An upper limit for a chance from (hits, trials, surprise), which fails with
// probability exp(-surprise) at most, and increases with the hits.
using ChanceLimit = std::function<double(double, double, double)>;

// Up to this many cells every set is tried. A wider row is bounded through
// fractional sets, for which the limit must be concave in the hits.
constexpr int kMostEnumerated = 10;

// Each fails with probability exp(-surprise) at most.
double upper_distance(const ObservedRow& row, const ChanceLimit& limit,
                      double surprise);
double lower_distance(const ObservedRow& row, const ChanceLimit& limit,
                      double surprise);

struct IntervalSettings {
  double upper_surprise;
  double lower_surprise;
  double tolerance;
};

// The share of the observed departure that noise does not explain.
double signal_share(const ObservedRow& row);

// About the least number of moves, above `total`, that `settles` a question.
// Infinite past 2^53.
double least_moves(double total, const std::function<bool(double)>& settles);

// A forecast, not a bound: the moves in all at which the interval would about
// clear the tolerance, if the truth is the observed row shrunk toward the
// reference by what noise explains. Infinite past 2^53.
double moves_needed(const ObservedRow& row, const ChanceLimit& limit,
                    const IntervalSettings& settings);

}  // namespace ergodic
