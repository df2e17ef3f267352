// Counts moves apart for each stratum, such as a group or a period.
#pragma once

#include <cstdint>
#include <vector>

#include "core/data/count_paths.h"
#include "core/data/value_index.h"

namespace ergodic {

// Time is linear in the states of the paths, and memory in the distinct triples
// of a stratum and a move. Codes and strata are positive numbers.
class StratumCounter {
 public:
  // `missing` is the code of a missing state.
  explicit StratumCounter(int missing) : missing_(missing) {}

  // Adds a path of `length` codes, each with its entry in `strata`. A move is
  // in the stratum of the state where it begins.
  void add_path(const int* codes, const int* strata, std::int64_t length);

  // The moves that were seen, in no set order, and the stratum of each.
  const std::vector<MoveCount>& moves() const { return moves_; }
  const std::vector<int>& strata() const { return strata_; }

 private:
  int missing_;
  // Number the pairs (from, to), and then the pairs (stratum, that number).
  ValueIndex move_index_;
  ValueIndex cell_index_;
  std::vector<MoveCount> moves_;
  std::vector<int> strata_;
};

}  // namespace ergodic
