// The policy for chains whose rows are all short, such as walks and grids.
#pragma once

#include <memory>

#include "core/support/instructions.h"
#include "core/transport/exact/policy.h"

namespace ergodic {

// Null if a row has more than eight moves, or if most rows are far shorter than
// the longest, to whose length all are padded. `chains` must outlive the plans.
std::unique_ptr<Policy> short_plans(
    const ChainPair& chains,
    Instructions instructions = fastest_instructions());

}  // namespace ergodic
