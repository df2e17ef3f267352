// The maximum-likelihood estimate of a reversible chain, from counts.
//
// The estimate keeps each row's total, and each pair's total s = c_ij + c_ji.
// It splits s between the two directions as v_i : v_j, where v_i is the row's
// total over its stationary chance (Trendelkamp-Schroer, Wu, Paul and Noe
// 2015). These are the equations of Bradley and Terry's model of paired
// comparisons, whose log-likelihood is concave in log v. Newton's method solves
// them in a few steps, even on a metastable chain, where the usual fixed-point
// iteration crawls.
#pragma once

#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/fit/status.h"
#include "core/support/dense.h"

namespace ergodic {

// Use one for each thread.
class ReversibleFitter {
 public:
  // `counts` is square, with positive values that need not be whole. A state
  // with no move out is made absorbing. A move between communicating classes
  // keeps its plain share of its row: that is the limit of reversible chains
  // whose likelihood rises to its supremum, and is not itself reversible.
  FitStatus fit(const SparseRows& counts, const FitSettings& settings = {});

  // The last fit. Within a class, it has a cell wherever either direction has.
  const SparseRows& chain() const { return chain_; }

 private:
  // Two states of one class, with the counts from each to the other.
  struct Pair {
    int first;
    int second;
    double forward;
    double backward;
  };

  void find_pairs(const SparseRows& counts);
  // Sets step_ to Newton's, and returns the gain that it promises.
  double propose();
  // The rise in log-likelihood from `share` of step_.
  double gain(double share) const;
  void build_chain(const SparseRows& counts);

  std::vector<int> class_of_;
  std::vector<Pair> pairs_;
  Vector log_strength_;
  Vector step_;
  SparseRows chain_;
};

}  // namespace ergodic
