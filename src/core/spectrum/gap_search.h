// The absolute gap of a large sparse chain that is not reversible.
//
// No one method suits every spectrum, so the three of gap_method.h take turns,
// sharing the work, until one has settled the gap.
#pragma once

#include <cstdint>

#include "core/chain/sparse_rows.h"
#include "core/solve/solver.h"
#include "core/solve/stationary.h"

namespace ergodic {

enum class GapRoute : std::uint8_t { kPowers, kCircle, kDecay, kNone };

struct SearchedGap {
  // The method that settled the gap. With kNone, `value` is only a best guess.
  GapRoute route = GapRoute::kNone;
  double value = 1;
  // An estimate of the absolute error of a settled value.
  double error = 0;
  // With kNone, bounds on the gap: from the largest singular value, and from an
  // eigenvalue that was verified.
  double lower = 0;
  double upper = 1;
};

// `chain` is irreducible and aperiodic. The search ends after about
// `settings.max_iteration_work` multiply-adds.
SearchedGap search_gap(const SparseRows& chain, const Stationary& stationary,
                       const SolverSettings& settings);

}  // namespace ergodic
