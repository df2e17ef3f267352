#include "core/forecast/slow_modes.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/random/stream.h"
#include "core/solve/factors.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

// Gram and Schmidt on the rows, twice over, since they may be nearly parallel.
void orthonormalize(Matrix& rows, const Execution& execution) {
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    execution.report(0);
    for (int pass = 0; pass < 2; ++pass) {
      rows.row(i).stableNormalize();
      for (Eigen::Index k = 0; k < i; ++k) {
        rows.row(i) -= rows.row(i).dot(rows.row(k)) * rows.row(k);
      }
    }
    rows.row(i).normalize();
  }
}

}  // namespace

bool follow_slow_modes(const ExitSystem& system, int width,
                       const std::function<bool(const Matrix&)>& settled,
                       const SolverSettings& settings) {
  const int n = system.rates.n_states();
  const bool closed =
      *std::max_element(system.exits.begin(), system.exits.end()) == 0;
  ExtendedVector roots = irreducible_stationary(system.rates, settings).mass;
  std::vector<int> states = first_states(n);
  // With the heaviest state as the exit, little cancels in a projection.
  if (closed) states.erase(states.begin() + heaviest_state(roots));
  Vector level = Vector::Zero(n);
  for (int i = 0; i < n; ++i) {
    roots[i] = roots[i].sqrt();
    if (closed) level[i] = roots[i].value();
  }

  const SparseRows chain = with_exit_state(system);
  std::unique_ptr<Factors> factors = factor_if_cheap(chain, states, settings);
  if (!factors) factors = factor_if_affordable(chain, states, settings);
  if (!factors) return false;
  const auto apply = [&](Vector x) -> Vector {
    x -= level.dot(x) * level;
    ExtendedVector side;
    side.reserve(states.size());
    for (const int state : states) side.push_back(x[state] / roots[state]);
    side = factors->solve(std::move(side));
    x.setZero();
    for (std::size_t k = 0; k < states.size(); ++k) {
      x[states[k]] = (side[k] * roots[states[k]]).value();
    }
    return x - level.dot(x) * level;
  };

  Stream stream(1, 0);
  Matrix basis =
      Matrix::NullaryExpr(width, n, [&] { return stream.uniform() - 0.5; });
  Matrix images(width, n);
  do {
    orthonormalize(basis, settings.execution);
    for (int i = 0; i < width; ++i) {
      settings.execution.report(0);
      images.row(i) = apply(basis.row(i));
    }
    basis.swap(images);
  } while (!settled(images.lazyProduct(basis.transpose())));
  return true;
}

}  // namespace ergodic
