#include "core/solve/shifted_inverse.h"

#include <utility>

#include "core/solve/exit_system.h"

namespace ergodic {

ShiftedInverse::ShiftedInverse(const SparseRows& chain,
                               ExtendedVector stationary, double shift,
                               const SolverSettings& settings)
    : roots_(std::move(stationary)) {
  for (ExtendedRange& mass : roots_) mass = mass.sqrt();
  const std::vector<int> states = first_states(chain.n_states());
  ExitSystem system = confine(chain, states);
  system.exits.assign(states.size(), shift);
  const SparseRows leaking = with_exit_state(system);
  factors_ = factor_if_cheap(leaking, states, settings);
  if (!factors_) factors_ = factor_if_affordable(leaking, states, settings);
}

std::vector<double> ShiftedInverse::apply(std::vector<double> x,
                                          bool transposed) const {
  ExtendedVector y(size());
  for (std::size_t i = 0; i < size(); ++i) {
    y[i] = transposed ? x[i] * roots_[i] : x[i] / roots_[i];
  }
  y = transposed ? factors_->solve_left(std::move(y))
                 : factors_->solve(std::move(y));
  for (std::size_t i = 0; i < size(); ++i) {
    x[i] = (transposed ? y[i] / roots_[i] : y[i] * roots_[i]).value();
  }
  return x;
}

}  // namespace ergodic
