// Permutations of group labels among whole paths, or among segments of them.
#pragma once

#include <vector>

#include "core/rearrange/runs.h"
#include "core/rearrange/tables.h"

namespace ergodic {

// `size` consecutive moves of some runs, from move `begin`, all in one `group`.
struct Segment {
  int begin;
  int size;
  int group;
};

// Permutes the groups of `segments` uniformly within each block. `blocks` has a
// number from 0 for each segment. The cell of an edge in a group is
// edge * n_groups + group. A replicate adds up the counts of the segments
// outside the largest group.
TableDraw permutation_draw(const Runs& runs,
                           const std::vector<Segment>& segments,
                           const std::vector<int>& blocks, int n_groups);

}  // namespace ergodic
