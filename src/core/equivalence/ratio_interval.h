// Confidence limits for the ratio of one move's chance to its reference.
//
// To show that every ratio is near 1 needs a limit for the worst one only,
// which the truth fixes. To show that some ratio is far from 1 needs a union
// over them all. So a limit fails with chance exp(-upper_surprise) where it
// caps the departure from 1, and exp(-lower_surprise) where it proves one.
#pragma once

#include "core/equivalence/row_interval.h"

namespace ergodic {

struct ObservedCell {
  // Under the reference, and positive.
  double chance;
  double hits;
  // The moves out of its row.
  double total;
};

struct RatioInterval {
  double lower;
  double upper;
};

RatioInterval ratio_interval(const ObservedCell& cell, const ChanceLimit& limit,
                             const IntervalSettings& settings);

// As for a row, where the tolerance is a factor above 1.
double moves_needed(const ObservedCell& cell, const ChanceLimit& limit,
                    const IntervalSettings& settings);

}  // namespace ergodic
