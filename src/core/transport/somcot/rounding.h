// From a table that nearly couples two distributions to a sparse one that does
// so exactly.
#pragma once

#include <cstddef>
#include <vector>

#include "core/transport/somcot/pair_block.h"

namespace ergodic {

struct PlanEntry {
  int row;
  int column;
  double mass;
};

// Rows with too much mass are scaled down, and what is then missing is filled
// in, as in Altschuler, Weed and Rigollet (2017). The entries form a forest on
// the rows and columns: one that would close a cycle is shifted round it, in
// the direction that costs no more, until some entry is empty.
class PlanRounder {
 public:
  // A coupling of `block` with fewer than rows + columns entries. The columns
  // of `masses` must have their right sums. Entries under `negligible` are
  // treated as missing. The cost exceeds that of `masses` by at most the range
  // of the prices times the missing mass.
  const std::vector<PlanEntry>& round(const PairBlock& block,
                                      const std::vector<double>& masses,
                                      double negligible);

 private:
  // The rows come first, and then the columns. `mass` and `price` belong to the
  // entry that joins a node to its parent.
  struct Node {
    int parent = -1;
    double mass = 0;
    double price = 0;
    int visit = 0;
  };

  void add(const PairBlock& block, std::size_t i, std::size_t j, double mass);
  void fill_in(const PairBlock& block);
  int common_ancestor(int row, int column);
  double cancel_cycle(int row, int column, int top, double price, double mass);
  void attach(int node, Node link);

  std::vector<Node> nodes_;
  int visit_ = 0;
  // The entries of a cycle, by their lower node, that lose and that gain mass
  // when the new entry gains some.
  std::vector<int> losing_;
  std::vector<int> gaining_;
  std::vector<double> scales_;
  std::vector<double> rows_left_;
  std::vector<double> columns_left_;
  std::vector<PlanEntry> entries_;
};

}  // namespace ergodic
