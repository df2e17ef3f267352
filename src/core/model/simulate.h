// Paths of a model.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/model.h"
#include "core/support/parallel.h"

namespace ergodic {

// Writes the paths one after another into `codes`, with states numbered from 1.
// Path i has lengths[i] >= 1 states, begins with the history starts[i], and
// uses stream i. `regimes` has the regime of the move that begins at each code,
// or is empty if the model has only one.
void simulate_paths(const Model& model, const std::vector<int>& starts,
                    const std::vector<std::int64_t>& lengths,
                    const std::vector<int>& regimes, std::uint64_t key,
                    const Execution& execution, int* codes);

}  // namespace ergodic
