// The likeliest sequence of a unit's true states (Viterbi 1967).
#pragma once

#include <vector>

#include "core/panel/filter.h"
#include "core/support/parallel.h"

namespace ergodic {

// For each row that is `reported`, its true state in that sequence, and for any
// other -1. The states between those rows are summed out. Each unit must have
// one start, and records that are possible.
std::vector<int> likeliest_states(const Process& process, const Panel& panel,
                                  const std::vector<bool>& reported,
                                  const Worker& worker = {});

}  // namespace ergodic
