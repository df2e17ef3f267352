// SOMCOT with steps that need no tuning.
#pragma once

#include <cstdint>

#include "core/support/parallel.h"
#include "core/transport/somcot/saddle.h"

namespace ergodic {

struct AutoSettings {
  std::int64_t max_rounds = 100000;
  MarginalMethod method = MarginalMethod::kByDensity;
};

// The updates of SOMCOT's published algorithm (somcot_theory.h), with four
// changes and no proof.
//
// 1. Every round passes over all the samples, through the occupancies of the
//    chains fitted to them, which `chains` holds. Raw frequencies break the
//    flow equation, so no coupling fits them and the duals drift to their
//    radii.
// 2. Each dual's step is its residual over the mean of its constraint's two
//    sides, so rare pairs move as fast as common ones.
// 3. The primal step uses extrapolated duals, which damps the rotation of
//    descent and ascent.
// 4. After each epoch every variable restarts from its average over the epoch.
//    The primal step starts at 1 - gamma or less, and doubles only when that
//    average nearly satisfies every constraint. A long step taken sooner buries
//    the rare pairs that almost equal chains need. Otherwise the epoch doubles:
//    mass swings between closed classes with a period of the order of
//    1 / (1 - gamma) rounds, and an epoch that spans it averages the swing
//    away.
//
// The result is the average over the last epoch. No transport problem is
// solved.
SomcotResult somcot_auto(const ChainPair& chains,
                         const AutoSettings& settings = {},
                         const Execution& execution = {});

}  // namespace ergodic
