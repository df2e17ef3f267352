#include "core/solve/dense_shortcut.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/solve/dense_sweeps.h"
#include "core/solve/exit_system.h"
#include "core/solve/gth.h"
#include "core/solve/hitting_pairs.h"

namespace ergodic {
namespace {

using Eigen::Index;
using States = std::vector<int>;

States states_where(const std::vector<bool>& flags, bool value) {
  States states;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == value) states.push_back(static_cast<int>(i));
  }
  return states;
}

// Copies a few columns at a time, so that both layouts are read in runs.
Matrix gather(const DenseChain& chain, const States& from, const States& to) {
  constexpr Index kRun = 32;
  Matrix part(from.size(), to.size());
  for (Index left = 0; left < part.cols(); left += kRun) {
    const Index right = std::min(left + kRun, part.cols());
    for (Index i = 0; i < part.rows(); ++i) {
      for (Index j = left; j < right; ++j) part(i, j) = chain(from[i], to[j]);
    }
  }
  return part;
}

bool looks_sparse(const DenseChain& chain) {
  return 4 * (chain.col(chain.rows() / 2).array() > 0).count() < chain.rows();
}

// The whole of `chain`, unless a glance shows that it is sparse or reducible.
std::optional<Matrix> whole_if_promising(const DenseChain& chain) {
  if (looks_sparse(chain) || chain.diagonal().maxCoeff() == 1) {
    return std::nullopt;
  }
  const States all = first_states(static_cast<int>(chain.rows()));
  return gather(chain, all, all);
}

// An underflow changes a rate by under 1e-300, and so a `solution` by no more
// than that times its largest entry and the longest time to an exit.
template <typename Solution>
bool outweighs_underflow(const Gth& gth, const Solution& solution) {
  const Vector times = gth.solve(Vector::Ones(solution.rows()));
  return times.allFinite() && solution.allFinite() &&
         1e-250 * times.maxCoeff() * std::max(solution.maxCoeff(), 1.0) <
             solution.minCoeff();
}

// `solve(gth, entering)` on the states outside `target`, where `entering` holds
// their moves into it.
template <typename Result, typename Solve>
std::optional<Result> eliminate(const DenseChain& chain,
                                const std::vector<bool>& target,
                                const SolverSettings& settings,
                                const Solve& solve) {
  const States open = states_where(target, false);
  const States exits = states_where(target, true);
  if (open.size() < 100 || exits.empty() ||
      16 * static_cast<double>(chain.size()) > settings.max_bytes ||
      looks_sparse(chain)) {
    return std::nullopt;
  }
  const Matrix entering = gather(chain, open, exits);
  const Gth gth(gather(chain, open, open), entering.rowwise().sum(),
                settings.execution);
  const RangeWatch watch;
  Result result = solve(gth, entering);
  const bool in_range = gth.in_range() && !watch.tripped();
  if (!in_range && !outweighs_underflow(gth, result)) return std::nullopt;
  return result;
}

}  // namespace

std::optional<Vector> shortcut_stationary(const DenseChain& chain,
                                          const SolverSettings& settings) {
  if (auto mass = swept_stationary(chain, settings.execution)) return mass;
  const Index last = chain.rows() - 1;
  std::vector<bool> target(last, false);
  target.push_back(true);
  std::optional<Vector> visits = eliminate<Vector>(
      chain, target, settings, [&](const Gth& gth, const Matrix&) {
        const Vector first_move = chain.row(last).head(last).transpose();
        return gth.solve_left(first_move);
      });
  if (!visits) return std::nullopt;
  Vector mass = Vector::Ones(last + 1);
  mass.head(last) = *visits;
  const RangeWatch watch;
  mass /= mass.sum();
  if (watch.tripped()) return std::nullopt;
  return mass;
}

std::optional<Vector> shortcut_times(const DenseChain& chain,
                                     const std::vector<bool>& target,
                                     const SolverSettings& settings) {
  if (auto times = swept_times(chain, target, settings.execution)) return times;
  const std::optional<Vector> steps = eliminate<Vector>(
      chain, target, settings, [](const Gth& gth, const Matrix& entering) {
        return gth.solve(Vector::Ones(entering.rows()));
      });
  if (!steps) return std::nullopt;
  Vector times = Vector::Zero(chain.rows());
  Index k = 0;
  for (const int state : states_where(target, false)) {
    times[state] = (*steps)[k++];
  }
  return times;
}

std::optional<Matrix> shortcut_entry(const DenseChain& chain,
                                     const std::vector<bool>& target,
                                     const SolverSettings& settings) {
  // The last solve is not polled, so it must be short.
  if (std::count(target.begin(), target.end(), true) > 200) return std::nullopt;
  std::optional<Matrix> chances = eliminate<Matrix>(
      chain, target, settings, [](const Gth& gth, const Matrix& entering) {
        return gth.solve_columns(entering);
      });
  if (chances) *chances = chances->cwiseMin(1.0);
  return chances;
}

std::optional<Vector> shortcut_committor(const DenseChain& chain,
                                         const std::vector<bool>& target,
                                         const std::vector<bool>& avoid,
                                         const SolverSettings& settings) {
  std::vector<bool> either(target);
  for (const int state : states_where(avoid, true)) either[state] = true;
  if (std::optional<Vector> chances =
          swept_committor(chain, target, either, settings.execution)) {
    return chances;
  }
  const States exits = states_where(either, true);
  Vector wanted(exits.size());
  for (Index k = 0; k < wanted.size(); ++k)
    wanted[k] = target[exits[k]] ? 1 : 0;
  const std::optional<Matrix> ends = eliminate<Matrix>(
      chain, either, settings, [&](const Gth& gth, const Matrix& entering) {
        Matrix both(entering.rows(), 2);
        both.col(0) = gth.solve(entering * wanted);
        both.col(1) =
            gth.solve(entering * (Vector::Ones(wanted.size()) - wanted));
        return both;
      });
  if (!ends) return std::nullopt;
  Vector chances(chain.rows());
  for (Index k = 0; k < wanted.size(); ++k) chances[exits[k]] = wanted[k];
  Index k = 0;
  for (const int state : states_where(either, false)) {
    // As a share of both chances, a certainty is exactly one.
    chances[state] = (*ends)(k, 0) / ends->row(k).sum();
    ++k;
  }
  return chances;
}

std::optional<Matrix> shortcut_pairs(const DenseChain& chain,
                                     const SolverSettings& settings) {
  std::optional<Matrix> matrix = whole_if_promising(chain);
  if (!matrix) return std::nullopt;
  *matrix = pair_times(*matrix, settings.execution);
  if (!(matrix->array() < kLongestSureTime).all()) return std::nullopt;
  return matrix;
}

std::optional<double> shortcut_kemeny(const DenseChain& chain,
                                      const SolverSettings& settings) {
  if (36 * static_cast<double>(chain.size()) > settings.max_bytes) {
    return std::nullopt;
  }
  const std::optional<Matrix> matrix = whole_if_promising(chain);
  const double constant =
      matrix ? dense_kemeny(*matrix, settings.execution) : NAN;
  if (std::isnan(constant)) return std::nullopt;
  return constant;
}

}  // namespace ergodic
