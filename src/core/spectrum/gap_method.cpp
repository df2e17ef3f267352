#include "core/spectrum/gap_method.h"

#include <algorithm>

#include "core/chain/routes.h"
#include "core/spectrum/gap.h"

namespace ergodic {

ScaledChain::ScaledChain(const SparseRows& chain,
                         const ExtendedVector& stationary)
    : unscaled(chain), roots(chain.n_states()), matrix(chain) {
  for (int from = 0; from < chain.n_states(); ++from) {
    roots[from] = stationary[from].sqrt().value();
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      const ExtendedRange ratio =
          stationary[from] / stationary[chain.columns[cell]];
      matrix.values[cell] = (ratio.sqrt() * chain.values[cell]).value();
    }
  }
  // Products of smaller ones would be slow subnormal numbers.
  roots = (roots.array() < 1e-140).select(0, roots);
  roots.normalize();
  transposed = incoming_moves(matrix);
}

ComplexVector ScaledChain::project(ComplexVector x) const {
  x -= roots.cwiseProduct(x).sum() * roots;
  return x;
}

ComplexVector ScaledChain::start() const {
  return project(start_vector(n_states()).cast<Complex>());
}

GapFinding verify(const RitzPairs& right, const RitzPair& pair,
                  const ComplexOperator& transposed, double gap, double slope) {
  const ComplexVector x = right.eigenvector(pair);
  // Of several left eigenvectors, this start leads to the one that matches x.
  const RitzPairs left(transposed, x.conjugate(), kArnoldiSteps);
  if (left.pairs().empty()) return {gap};
  const auto distance = [&](const RitzPair& other) {
    return std::abs(other.value - pair.value) + other.residual;
  };
  const RitzPair& match = *std::min_element(
      left.pairs().begin(), left.pairs().end(),
      [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  const double condition =
      1 / std::abs(left.eigenvector(match).cwiseProduct(x).sum());
  const double error =
      slope * distance(match) + condition * (slope * pair.residual + 2e-16);
  // Six digits, or what rounding allows a well-conditioned eigenvalue.
  return {gap, error, error <= std::max(1e-6 * gap, 1e-14)};
}

}  // namespace ergodic
