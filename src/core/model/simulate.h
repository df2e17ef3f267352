// Paths of a model with one regime, at four bytes for each step. It is the
// Simulator's short case, for paths that are too long to have a plan.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/model.h"
#include "core/support/parallel.h"

namespace ergodic {

// Writes the paths one after another into `codes`, with states numbered from 1.
// Path i has lengths[i] >= 1 states, begins with the history starts[i], and
// uses stream i.
void simulate_paths(const Model& model, const std::vector<int>& starts,
                    const std::vector<std::int64_t>& lengths, std::uint64_t key,
                    const Execution& execution, int* codes);

}  // namespace ergodic
