// The statistics that measure how far one sample's moves are from another's.
//
// Take a state that the samples leave n and m times, and a move that has the
// share p of those N = n + m. With X its count in the first sample, they are
// built on f = X - n p. Given the margins, f has the variance c p (1 - p), for
// c = n m / (N - 1). A state that only one sample leaves adds nothing.
#pragma once

#include <cstdint>

#include "core/rearrange/group_tables.h"

namespace ergodic::two_sample {

// Large values are extreme in all of them.
enum Part : std::uint8_t {
  // The classical sums over the cells of both samples.
  kPearson,
  kG,
  // The largest G of a state, as about minus the log of its tail.
  kRowMax,
  // The largest log-likelihood ratio of one move against the rest of its row.
  kCellMax,
  // The squared score of the stays.
  kDiagonal,
  // The sum, and the largest, of the squared scores of the moves into a state.
  kInflow,
  kInflowMax,
  // Squared scores: of moves to later states against moves to earlier ones, and
  // of moves into the states that neither sample leaves.
  kDrift,
  kAbsorption,
  kParts
};

// The parts of `samples`, which has two groups, and one family: for each state,
// the larger of its term of kRowMax and its best move's ratio less ln(moves).
// Linear in the distinct moves.
Scores score(const GroupCounts& samples);

// The same for replicates of `samples` from `draw`, each pooled afresh. The
// rest is as in resample_tables().
Resampled calibrate(const GroupCounts& samples, TableDraw draw,
                    const Scores& observed, Replicates replicates,
                    const Execution& execution);

}  // namespace ergodic::two_sample
