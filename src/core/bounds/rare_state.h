// The family G of Wolfer and Kontorovich, "Minimax testing of identity to a
// reference ergodic Markov chain", section 6.3: chains that differ only in the
// row of one rare state.
#pragma once

#include <cstdint>
#include <vector>

#include "core/support/dense.h"

namespace ergodic {

// From each of `d` common states the chain moves to the rare one, state d, with
// chance `p`, and else to a uniform common state. It starts by that same
// distribution. `d` is even, and `eps` is a total variation, so half of the
// paper's.
struct RareStateFamily {
  int d = 2;
  double p = 0;
  double eps = 0;

  // The rare row is uniform on the common states, but for pair a of them being
  // tilted by signs[a]. All zero gives the reference.
  Matrix chain(const std::vector<int>& signs) const;

  // The distribution of the visits to the rare state among `length` states
  // (Lemma 7.2).
  std::vector<double> visit_count_law(std::int64_t length) const;

  // A lower bound on the sum of the two errors of every test on a path of
  // `length` states, averaged over all signs. The times of the visits have one
  // distribution in the whole family, and given v departures the paths differ
  // as v independent draws do. Paninski (2008) bounds that total variation by
  // sqrt(exp(v^2 (2 eps)^4 / d) - 1) / 2.
  double risk_bound(std::int64_t length) const;
};

}  // namespace ergodic
