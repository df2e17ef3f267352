// How the homogeneity test rearranges the data.
//
// An exact plan is tuned only by what its rearrangements keep. One that looked
// at more would make the data stand out among their replicates.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/rearrange/group_tables.h"
#include "core/rearrange/path_blocks.h"
#include "core/rearrange/pooled_fit.h"

namespace ergodic {

enum class Rearrangement : std::uint8_t {
  // Permutes the groups of the moves out of each state.
  kMoves,
  // Simulates paths from the chain that fits the pooled counts.
  kPooledFit,
  // Permutes the groups of whole paths, within blocks.
  kWholePaths,
  // Shuffles each run, keeping its start and its counts.
  kShuffle,
  // Swaps segments with the same ends and length, wherever they lie.
  kSwapSegments,
  // Cuts the runs into segments once, and permutes those that are alike.
  kPermuteSegments
};

struct HomogeneityPlan {
  // The p-value is the largest that any of these gives.
  std::vector<Rearrangement> rearrangements;
  // Are the replicates exchangeable with the data?
  bool exact = false;
  // Does it take all the paths of a group to share one chain?
  bool pooled = false;
  // For kWholePaths.
  std::vector<int> blocks;
};

struct HomogeneitySettings {
  // Are the groups periods, which may cut across paths?
  bool periods = false;
  // The user's wish, if any: may parts of different paths change places?
  std::optional<bool> pool;
};

// The plan where the paths are at hand.
HomogeneityPlan plan_for_paths(const GroupedRuns& data,
                               const HomogeneitySettings& settings,
                               const Uniforms& uniform);

// The approximate plan for counts that came from `n_paths` paths. Permuting
// moves is right for thin tables and wrong for sticky paths, and simulating the
// pooled fit is the reverse. With ample data they agree, and the first serves.
HomogeneityPlan plan_for_counts(const GroupCounts& counts, double n_paths);

// kMoves, which is exact if each unit moved once.
TableDraw move_permutation_draw(const GroupCounts& counts);

// Any rearrangement of `data`, which must outlive the result. `blocks` are the
// plan's.
TableDraw homogeneity_draw(const GroupedRuns& data, Rearrangement rearrangement,
                           const std::vector<int>& blocks, std::uint64_t key,
                           const Worker& worker);

}  // namespace ergodic
