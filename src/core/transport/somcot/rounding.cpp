#include "core/transport/somcot/rounding.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace ergodic {

const std::vector<PlanEntry>& PlanRounder::round(
    const PairBlock& block, const std::vector<double>& masses,
    double negligible) {
  const std::size_t a = block.n_rows();
  const std::size_t b = block.n_columns();
  nodes_.assign(a + b, {});
  visit_ = 0;
  scales_.assign(a, 0.0);
  for (std::size_t j = 0; j < b; ++j) {
    for (std::size_t i = 0; i < a; ++i) scales_[i] += masses[j * a + i];
  }
  for (std::size_t i = 0; i < a; ++i) {
    scales_[i] = block.rows[i] / std::max(scales_[i], block.rows[i]);
  }
  rows_left_ = block.rows;
  columns_left_ = block.columns;
  for (std::size_t j = 0; j < b; ++j) {
    for (std::size_t i = 0; i < a; ++i) {
      const double mass = scales_[i] * masses[j * a + i];
      if (mass > negligible) add(block, i, j, mass);
    }
  }
  fill_in(block);

  entries_.clear();
  const auto n_rows = static_cast<int>(a);
  for (int node = 0; node < static_cast<int>(a + b); ++node) {
    const Node& link = nodes_[node];
    if (link.parent < 0 || link.mass <= 0) continue;
    entries_.push_back({std::min(node, link.parent),
                        std::max(node, link.parent) - n_rows, link.mass});
  }
  return entries_;
}

// Each pass empties a row or a column, or moves past an empty one.
void PlanRounder::fill_in(const PairBlock& block) {
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < block.n_rows() && j < block.n_columns()) {
    const bool row_ends = rows_left_[i] <= columns_left_[j];
    const double mass = std::min(rows_left_[i], columns_left_[j]);
    if (mass > 0) add(block, i, j, mass);
    ++(row_ends ? i : j);
  }
}

void PlanRounder::add(const PairBlock& block, std::size_t i, std::size_t j,
                      double mass) {
  rows_left_[i] -= mass;
  columns_left_[j] -= mass;
  const double price = block.prices[j * block.n_rows() + i];
  const auto row = static_cast<int>(i);
  const auto column = static_cast<int>(block.n_rows() + j);
  const int top = common_ancestor(row, column);
  if (top >= 0) mass = cancel_cycle(row, column, top, price, mass);
  if (mass > 0) attach(column, {row, mass, price});
}

// Or -1, if they lie in different trees.
int PlanRounder::common_ancestor(int row, int column) {
  ++visit_;
  for (int node = column; node >= 0; node = nodes_[node].parent) {
    nodes_[node].visit = visit_;
  }
  int node = row;
  while (node >= 0 && nodes_[node].visit != visit_) node = nodes_[node].parent;
  return node;
}

// Returns the mass that the new entry is left with. If there is any, an entry
// of the cycle has been cut.
double PlanRounder::cancel_cycle(int row, int column, int top, double price,
                                 double mass) {
  losing_.clear();
  gaining_.clear();
  for (int node : {row, column}) {
    for (bool loses = true; node != top; loses = !loses) {
      (loses ? losing_ : gaining_).push_back(node);
      price += loses ? -nodes_[node].price : nodes_[node].price;
      node = nodes_[node].parent;
    }
  }
  const bool grows = price < 0;
  if (!grows) std::swap(losing_, gaining_);
  double shift = grows ? std::numeric_limits<double>::infinity() : mass;
  int emptied = -1;
  for (const int node : losing_) {
    if (nodes_[node].mass < shift) {
      shift = nodes_[node].mass;
      emptied = node;
    }
  }
  for (const int node : losing_) nodes_[node].mass -= shift;
  for (const int node : gaining_) nodes_[node].mass += shift;
  if (emptied >= 0) nodes_[emptied].parent = -1;
  return grows ? mass + shift : mass - shift;
}

// Makes `node` the root of its tree, and hangs that from `link`.
void PlanRounder::attach(int node, Node link) {
  while (node >= 0) {
    std::swap(nodes_[node], link);
    node = std::exchange(link.parent, node);
  }
}

}  // namespace ergodic
