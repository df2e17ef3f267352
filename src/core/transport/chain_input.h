// What is known of a chain whose distance is wanted, and the chain estimated
// from it. The distance between two such estimates is the "plug-in" distance.
#pragma once

#include <cstdint>

#include "core/chain/sparse_rows.h"
#include "core/random/stream.h"
#include "core/support/parallel.h"

namespace ergodic {

// By its matrix, by counts of its moves, or by samples of its discounted
// occupancy (see occupancy.h).
enum class Source : std::uint8_t { kChain, kTransitions, kOccupancy };

struct ChainInput {
  Source source = Source::kChain;
  // The transition matrix of a known chain, and counts otherwise.
  SparseRows table;
  int start = 0;
};

// The maximum-likelihood chain. A state that was never left stays put.
//
// Transition counts are divided by their row totals. Occupancy samples say
// more, because the frequencies f of their pairs must satisfy the flow equation
//   sum_j f(i, j) = (1 - gamma) [i = start] + gamma sum_j f(j, i).
// With a multiplier u(i) for each equation, the likelihood is highest at
// f(i, j) = N(i, j) / (u(i) - gamma u(j)) / total, where u minimises the convex
//   (1 - gamma) u(start) total - sum N(i, j) log(u(i) - gamma u(j)).
// Newton's method finds u on the states that the samples link to the start. If
// `converged` is given, it is set to whether that method reached the maximum.
SparseRows estimate_chain(const ChainInput& input, double gamma,
                          const Execution& execution = {},
                          bool* converged = nullptr);

// A bootstrap sample, `scale` times as large. Transitions are redrawn within
// each row, and occupancy samples over the whole table. A known chain is kept.
ChainInput resample(const ChainInput& input, double scale, Stream& stream);

}  // namespace ergodic
