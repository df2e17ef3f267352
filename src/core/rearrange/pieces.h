// Permutations of whole pieces of data among groups.
#pragma once

#include <vector>

#include "core/rearrange/table_pool.h"

namespace ergodic {

// A piece is a path, or a part of one. The pieces are sorted by stratum.
struct Pieces {
  int n_groups = 0;
  // Stratum s owns the pieces from strata[s] up to strata[s + 1].
  std::vector<int> strata;
  // By piece.
  std::vector<int> groups;
  // Piece i owns the entries from offsets[i] up to offsets[i + 1].
  std::vector<int> offsets;
  // By entry: an edge, and how often the piece takes it.
  std::vector<int> edges;
  std::vector<int> counts;
};

// Permutes the groups of the pieces uniformly within each stratum. The cell of
// an edge in a group is edge * n_groups + group. A replicate passes over the
// entries outside the largest group. `pieces` must outlive the result.
TableDraw piece_draw(const Pieces& pieces, int n_edges);

}  // namespace ergodic
