// Tables whose margins are fixed within strata, drawn on counts alone.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/table_pool.h"

namespace ergodic {

// One margin of every stratum. Stratum s owns the entries from offsets[s] up to
// offsets[s + 1].
struct Margins {
  std::vector<int> offsets;
  // A row's place and a column's place add up to their cell.
  std::vector<int> places;
  std::vector<std::int64_t> totals;
};

// In each stratum the two margins have the same sum.
struct Strata {
  Margins rows;
  Margins columns;
  // Counts that take no part, and are in every replicate.
  TableCounts fixed;
};

// Pairs the rows of each stratum with its columns uniformly. A stratum costs
// the lesser of its sum and a few dozen draws for each of its cells. `strata`
// must outlive the result.
TableDraw strata_draw(const Strata& strata);

}  // namespace ergodic
