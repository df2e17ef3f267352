// An order of elimination that keeps the factors sparse.
#pragma once

#include <optional>
#include <vector>

#include "core/chain/sparse_rows.h"

namespace ergodic {

// The graph that joins two states if `rates` has a move between them either
// way. It has no values.
SparseRows undirected_graph(const SparseRows& rates);

// The states of an undirected graph, by approximate minimum degree. That
// search cannot be interrupted and takes minutes on a large expander, which no
// order could keep sparse, so a graph that looks like one is given no order.
std::optional<std::vector<int>> minimum_degree_order(const SparseRows& graph);

}  // namespace ergodic
