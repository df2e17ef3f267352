// Signs that the end of a path's record depends on its states.
//
// An "exit" is a state after which no path shows any other. Rearrangements
// allow for paths that stop there, and take all other endings as fixed
// beforehand.
#pragma once

#include <optional>
#include <vector>

#include "core/rearrange/runs.h"

namespace ergodic {

// By state.
std::vector<bool> find_exits(const CodedPaths& paths);

// Is every path as long as the longest of its group, or seen in the last period
// of its group? Then none was stopped. `groups` has a number from 0 for each
// path, and `first` the period in which it begins.
bool is_followed_evenly(const CodedPaths& paths, const std::vector<int>& groups,
                        const std::vector<double>& first);

// A state in which the record breaks off, for good or for a gap, far more often
// than in others. Paths are compared with those of their group and start that
// are observed at the same step, as in a log-rank test. Visits to `ignored`
// states take no part. If breaks do not depend on the states, the chance of
// naming one is at most `risk`. Linear in the data.
std::optional<int> breaking_state(const CodedPaths& paths,
                                  const std::vector<int>& groups,
                                  const std::vector<bool>& ignored,
                                  double risk);

}  // namespace ergodic
