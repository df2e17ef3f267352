// Mean first passage times between all pairs of states of a dense chain.
//
// For the targets in one half of the states, the other half is eliminated, its
// time carried along, and the rest solved likewise. Nothing is subtracted, and
// the diagonal of the chain is never read.
#pragma once

#include "core/support/dense.h"
#include "core/support/parallel.h"

namespace ergodic {

// A chance that underflows moves a time by a relative 1e-308 times the longest
// time to the same target. Under this limit, that is far below rounding.
constexpr double kLongestSureTime = 1e270;

// Entry (i, j) is the expected number of steps from i to j, and zero if i = j.
// A column has entries that are not finite if its state may be missed, or if
// its times pass the range of a double. Takes 10 n^3 / 9 multiply-adds.
Matrix pair_times(const Matrix& chain, const Execution& execution = {});

// Kemeny's constant, from one row of those times and the times of return, in
// 7 n^3 / 9 multiply-adds. NaN if the chain is reducible, or if a time passes
// kLongestSureTime.
double dense_kemeny(const Matrix& chain, const Execution& execution = {});

// For each state of an irreducible chain, the longest expected time to reach it
// or to return to it.
Vector worst_hitting_times(const Matrix& chain,
                           const Execution& execution = {});

}  // namespace ergodic
