// The operator that turns a chain's eigenvalues near one into the largest.
#pragma once

#include <memory>
#include <vector>

#include "core/solve/factors.h"

namespace ergodic {

// The inverse of (1 + shift) I - diag(q) P diag(q)^-1, where q is the square
// root of the stationary `stationary`. Before scaling, that matrix is the chain
// with an exit of `shift` from every state, so it is factored without
// subtraction.
class ShiftedInverse {
 public:
  ShiftedInverse(const SparseRows& chain, ExtendedVector stationary,
                 double shift, const SolverSettings& settings);

  // False if factoring would pass a limit. Nothing can then be applied.
  bool is_factored() const { return factors_ != nullptr; }
  std::size_t size() const { return roots_.size(); }

  std::vector<double> apply(std::vector<double> x, bool transposed) const;

 private:
  ExtendedVector roots_;
  std::unique_ptr<Factors> factors_;
};

}  // namespace ergodic
