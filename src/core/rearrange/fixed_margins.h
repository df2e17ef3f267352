// Tables drawn on counts alone, by pairing rows with columns at random within
// sets of moves.
#pragma once

#include <cstdint>
#include <vector>

#include "core/rearrange/tables.h"

namespace ergodic {

// The row totals, or the column totals, of every set. Set s owns the entries
// from offsets[s] up to offsets[s + 1].
struct Margin {
  std::vector<int> offsets{0};
  // A row's place and a column's place add up to their cell.
  std::vector<int> places;
  std::vector<std::int64_t> totals;

  // Sets are built in order: add each entry, then close the set. Totals of zero
  // and empty sets are left out.
  void add(int place, std::int64_t total) {
    if (total == 0) return;
    places.push_back(place);
    totals.push_back(total);
  }
  void close_set() {
    const int end = static_cast<int>(places.size());
    if (end > offsets.back()) offsets.push_back(end);
  }
};

// In each set the two margins have the same sum.
struct FixedMargins {
  Margin rows;
  Margin columns;
  // Counts that take no part, and are in every replicate.
  TableCounts fixed;
};

// Pairs the rows of each set with its columns uniformly. A set costs the lesser
// of its sum and a few dozen draws for each of its cells.
TableDraw margin_draw(FixedMargins margins);

}  // namespace ergodic
