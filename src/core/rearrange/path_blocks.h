// Blocks of whole paths that were observed alike, within which their groups
// may be permuted.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "core/rearrange/group_tables.h"

namespace ergodic {

// A source of numbers that are uniform between 0 and 1.
using Uniforms = std::function<double()>;

// The moves of each path that has any. All of them must be in one group.
std::vector<Segment> whole_paths(const GroupedRuns& data);

constexpr int kFollowedForEver = std::numeric_limits<int>::max();

// The moves for which paths of `sizes` would have been followed, had some not
// been `absorbed`. Each of those draws from the Kaplan-Meier estimate of the
// distribution of follow-up, given that it was followed as far as it went.
std::vector<int> draw_follow_up(std::vector<int> sizes,
                                const std::vector<bool>& absorbed,
                                const Uniforms& uniform);

struct PathBlocks {
  // For each of whole_paths(), from 0.
  std::vector<int> blocks;
  // Has every block one length and one pattern of gaps, known without a draw?
  bool exact = false;
};

// The paths of a block have one start, and equal or neighbouring follow-up.
PathBlocks block_paths(const GroupedRuns& data, const Uniforms& uniform);

// Can `paths` change their groups within `blocks` in thousands of ways, and by
// half as much as they could without blocks?
bool has_ample_permutations(const std::vector<Segment>& paths,
                            const std::vector<int>& blocks, int n_groups);

}  // namespace ergodic
