// The entropic step of one pair of states, with its duals found by Newton's
// method.
#pragma once

#include <vector>

#include "core/transport/somcot/kernels.h"
#include "core/transport/somcot/pair_block.h"

namespace ergodic {

// A table that spreads each column's mass over the rows in proportion to
// exp((dual of the row - price) / temperature). The columns have their right
// sums, and the duals that give the rows theirs maximise a concave function.
//
// Sinkhorn's scaling would need thousands of passes where the two
// distributions nearly agree. A Newton step costs rows^2 (rows + columns) at
// worst, and far less at a low temperature, where the table is sparse.
class SoftPlan {
 public:
  // Moves `duals` until the rows' sums are within `tolerance` of theirs in all.
  // Returns false if the steps ran out first.
  bool fit(const PairBlock& block, double temperature, double tolerance,
           double* duals);

  const std::vector<double>& masses() const { return masses_; }

 private:
  void spread(const PairBlock& block, double temperature, const double* duals);
  double rescale(const PairBlock& block);
  void write_links(const PairBlock& block);
  void find_step(const PairBlock& block, double radius);
  bool step_ascends(const PairBlock& block);

  const RunKernels& kernels_ = run_kernels();
  std::vector<double> masses_;
  // By row: the mass that is missing, the step in units of the temperature,
  // and its exponential.
  std::vector<double> residuals_;
  std::vector<double> step_;
  std::vector<double> growth_;
  // The Hessian is the Laplacian of a graph on the rows. `links_` has its
  // weights above the diagonal, and `damping_` is added to the diagonal.
  std::vector<double> links_;
  std::vector<double> damping_;
  std::vector<std::size_t> heavy_rows_;
};

// No coupling of `block` costs less than this, whatever the `duals` of its rows
// (weak duality). With fitted duals it is short of the least cost by about the
// temperature times log(rows) at most.
double dual_bound(const PairBlock& block, const double* duals);

}  // namespace ergodic
