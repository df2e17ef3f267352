// Moves that share the shock of their period: the one-factor Gaussian model.
//
// A unit's latent value is sqrt(rho) Z + sqrt(1 - rho) e, where Z belongs to
// the period and e to the unit. It moves to the first state, in the chain's
// order, whose cumulative probability has a normal quantile above that value.
// Averaged over Z, this is the chain.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/random/stream.h"

namespace ergodic {

// It keeps a reference to the chain.
class CommonShock {
 public:
  // 0 < correlation < 1.
  CommonShock(const SparseRows& chain, double correlation);

  // Adds n moves out of `state`, given Z = `shock`, to `counts` by cell.
  void draw_many(int state, std::int64_t n, double shock, Stream& stream,
                 std::int64_t* counts) const;

 private:
  const SparseRows& chain_;
  double common_;
  double own_;
  std::vector<double> thresholds_;
};

}  // namespace ergodic
