#include "core/spectrum/mixing.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/solve/exit_system.h"
#include "core/spectrum/powers.h"

namespace ergodic {
namespace {

using Eigen::Index;

// A distance that equals `eps` in exact arithmetic should count as reached.
double with_slack(double eps) {
  return eps * (1 + 4 * std::numeric_limits<double>::epsilon());
}

template <typename Row>
double distance(const Row& row, const Vector& stationary) {
  return 0.5 * (row.transpose() - stationary).cwiseAbs().sum();
}

Matrix pick_rows(const Matrix& matrix, const std::vector<int>& rows) {
  Matrix picked(rows.size(), matrix.cols());
  for (Index k = 0; k < picked.rows(); ++k) picked.row(k) = matrix.row(rows[k]);
  return picked;
}

// Those of `rows` that are farther than `eps` from `stationary`.
std::vector<int> far_rows(const Matrix& distributions, std::vector<int> rows,
                          const Vector& stationary, double eps) {
  const auto near = [&](int i) {
    return distance(distributions.row(i), stationary) <= eps;
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), near), rows.end());
  return rows;
}

double distance_at_start(const Vector& stationary,
                         const std::vector<int>& starts) {
  double least = 1;
  for (const int start : starts) least = std::min(least, stationary[start]);
  return 1 - least;
}

// The distribution of a sparse chain, moved one step at a time.
class Walk {
 public:
  Walk(const SparseRows& chain, int start)
      : chain_(chain), now_(Vector::Unit(chain.n_states(), start)) {}

  void step() {
    // Dropping such masses avoids slow subnormal numbers at the front.
    constexpr double kNegligible = 1e-200;
    next_.setZero(now_.size());
    const double scale = 1 / now_.sum();
    for (int from = 0; from < chain_.n_states(); ++from) {
      if (now_[from] < kNegligible) continue;
      const double mass = now_[from] * scale;
      for (int cell = chain_.begin(from); cell < chain_.end(from); ++cell) {
        next_[chain_.columns[cell]] += mass * chain_.values[cell];
      }
    }
    now_.swap(next_);
  }
  double distance_to(const Vector& stationary) const {
    return distance(now_.transpose(), stationary);
  }

 private:
  const SparseRows& chain_;
  Vector now_;
  Vector next_;
};

}  // namespace

MixingTime mixing_time_by_squaring(Matrix chain, const Vector& stationary,
                                   const std::vector<int>& starts, double eps,
                                   const SolverSettings& settings) {
  eps = with_slack(eps);
  if (distance_at_start(stationary, starts) <= eps) return {0};
  Powers powers(std::move(chain), settings);
  // A start that has mixed stays mixed, so only the others are followed.
  std::vector<int> slow = starts;
  int top = -1;
  while (true) {
    std::vector<int> slower =
        far_rows(*powers.square(top + 1), slow, stationary, eps);
    if (slower.empty()) break;
    slow = std::move(slower);
    if (++top == Powers::kMaxLevel) return {std::ldexp(1.0, top), false};
  }
  if (top < 0) return {1};

  Matrix distributions = pick_rows(*powers.square(top), slow);
  double unmixed = std::ldexp(1.0, top);
  const int lowest = std::max(0, top + 1 - std::numeric_limits<double>::digits);
  for (int level = top - 1; level >= lowest; --level) {
    const Matrix later =
        compose(distributions, *powers.square(level), settings.execution);
    slow = far_rows(later, first_states(static_cast<int>(later.rows())),
                    stationary, eps);
    if (slow.empty()) continue;
    distributions = pick_rows(later, slow);
    unmixed += std::ldexp(1.0, level);
  }
  return {unmixed + 1};
}

MixingTime mixing_time_by_stepping(const SparseRows& chain,
                                   const Vector& stationary,
                                   const std::vector<int>& starts, double eps,
                                   const SolverSettings& settings) {
  eps = with_slack(eps);
  const double max_steps = settings.max_iteration_work /
                           static_cast<double>(starts.size()) /
                           (chain.n_cells() + chain.n_states() + 100.0);
  std::vector<MixingTime> times(starts.size());
  parallel_for(starts.size(), settings.execution,
               [&](std::size_t k, const Worker& worker) {
                 Walk walk(chain, starts[k]);
                 MixingTime time;
                 while (time.reached && walk.distance_to(stationary) > eps) {
                   walk.step();
                   time.reached = ++time.steps < max_steps;
                   worker.checkpoint();
                 }
                 times[k] = time;
               });
  return *std::max_element(
      times.begin(), times.end(),
      [](MixingTime a, MixingTime b) { return a.steps < b.steps; });
}

Vector distances_by_squaring(Matrix chain, const Vector& stationary,
                             const std::vector<int>& starts, TimeGrid grid,
                             const SolverSettings& settings) {
  const Matrix leap = Powers(std::move(chain), settings).power(grid.stride);
  Vector worst = Vector::Zero(grid.n_times);
  worst[0] = distance_at_start(stationary, starts);
  Matrix distributions = pick_rows(leap, starts);
  for (int t = 1; t < grid.n_times; ++t) {
    if (t > 1) distributions = compose(distributions, leap, settings.execution);
    for (Index i = 0; i < distributions.rows(); ++i) {
      worst[t] = std::max(worst[t], distance(distributions.row(i), stationary));
    }
  }
  return worst;
}

Vector distances_by_stepping(const SparseRows& chain, const Vector& stationary,
                             const std::vector<int>& starts, TimeGrid grid,
                             const Execution& execution) {
  Matrix distances(starts.size(), grid.n_times);
  const auto stride = static_cast<std::int64_t>(grid.stride);
  parallel_for(
      starts.size(), execution, [&](std::size_t k, const Worker& worker) {
        Walk walk(chain, starts[k]);
        for (int t = 0; t < grid.n_times; ++t) {
          for (std::int64_t s = 0; t > 0 && s < stride; ++s) {
            walk.step();
            worker.checkpoint();
          }
          distances(static_cast<Index>(k), t) = walk.distance_to(stationary);
        }
      });
  return distances.colwise().maxCoeff();
}

}  // namespace ergodic
