// Symbolic factorisation: where a sparse elimination creates entries (its
// "fill"), and what it will cost. States are removed one at a time, and a
// state's "turn" is its position in that order. Two turns "touch" if the factor
// has an entry between them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// The pattern of the Cholesky factor of R + R', which holds both factors of
// an elimination on the rates R. States are numbered by their turn.
struct FillPattern {
  // The state that is removed at each turn, and the inverse.
  std::vector<int> state_at;
  std::vector<int> turn_of;
  // The earlier neighbours of each turn, in the original graph.
  SparseRows earlier;
  // The elimination tree: the first later turn that each one touches, or -1.
  std::vector<int> parent;
  // Turn k touches offsets[k + 1] - offsets[k] later turns.
  std::vector<std::size_t> offsets;
  // The multiply-adds that the elimination will take.
  double work = 0;
};

// Lists the earlier turns that touch a turn, each after its descendants.
class TreeReach {
 public:
  explicit TreeReach(int n_states) : seen_(n_states, -1), stack_(n_states) {}

  // Turns are asked for in increasing order.
  void find(const FillPattern& pattern, int turn);
  const int* begin() const { return stack_.data() + top_; }
  const int* end() const { return stack_.data() + stack_.size(); }

 private:
  std::vector<int> seen_;
  std::vector<int> stack_;
  std::size_t top_ = 0;
};

// The pattern when states are removed in the order `state_at`. Gives up as
// soon as it has counted more than `max_work` or `max_entries`.
std::optional<FillPattern> find_fill(const SparseRows& graph,
                                     std::vector<int> state_at, double max_work,
                                     double max_entries);

}  // namespace ergodic
