// SOMCOT on the whole table mu(x, y, x', y'), written straight from the
// Lagrangian, with an exp() for each entry. It is the oracle of the tests and
// the peer of the benchmark.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/transport/somcot/steps.h"

namespace naive {

using Table = std::vector<double>;
using ergodic::somcot::Steps;

// One chain: by move, its occupancy, and the weight of its dual in
// the gradient of the conditional.
struct Chain {
  Table occupancy, pull;
};

// Scales the `count` entries of `table` from `first`, `stride` apart, to sum to
// 1, and raises them to `floor`.
inline void normalise(Table& table, int first, int count, int stride,
                      double floor) {
  const int last = first + count * stride;
  double total = 0;
  for (int i = first; i < last; i += stride) total += table[i];
  for (int i = first; i < last; i += stride) {
    table[i] = std::max(table[i] / total, floor);
  }
}

struct Duals {
  Duals(std::size_t size, double radius)
      : value(size), ahead(size), scale(size), radius(radius) {}

  void step(std::size_t i, double want, double have, double beta, double least,
            const Steps& steps) {
    scale[i] = steps.adaptive ? std::max(scale[i], (want + have) / 2) : 1;
    const double old = value[i];
    if (scale[i] > 0) value[i] += beta * (want - have) / (scale[i] + least);
    value[i] = std::clamp(value[i], -radius, radius);
    ahead[i] = steps.adaptive ? 2 * value[i] - old : old;
  }

  Table value, ahead, scale;
  double radius;
};

// The pair s is x * m + y, and mu(s, t) is at s * n * m + t. All starts
// uniform.
struct Somcot {
  Somcot(int n, int m, const Table& cost, double gamma)
      : n(n),
        m(m),
        pairs(n * m),
        gamma(gamma),
        cost(cost),
        start(pairs),
        mu(1L * pairs * pairs, 1.0 / pairs / pairs),
        mu_sum(mu.size()),
        lambda_x(pairs, 1.0 / m),
        lambda_y(pairs, 1.0 / n),
        alpha_x(1L * pairs * n, 6 / (1 - gamma)),
        alpha_y(1L * pairs * m, 6 / (1 - gamma)),
        v(pairs, 2 / (1 - gamma)) {
    start[0] = 1;
  }

  void sum_marginals(double weight) {
    x_moves.assign(1L * pairs * n, 0);
    y_moves.assign(1L * pairs * m, 0);
    from.assign(pairs, 0);
    to.assign(pairs, 0);
    std::size_t at = 0;
    for (int s = 0; s < pairs; ++s) {
      for (int i = 0; i < n; ++i) {
        double sum = 0;
        for (int j = 0; j < m; ++j, ++at) {
          sum += mu[at];
          y_moves[s * m + j] += mu[at];
          to[i * m + j] += mu[at];
          mu_sum[at] += weight * mu[at];
        }
        from[s] += x_moves[s * n + i] = sum;
      }
    }
  }

  void step_duals_and_conditionals(const Chain& x, const Chain& y,
                                   const Steps& steps) {
    for (int s = 0; s < pairs; ++s) {
      const double stay = gamma * mu[1L * s * pairs + s];
      v.step(s, (1 - gamma) * start[s] + gamma * to[s] - stay, from[s] - stay,
             steps.beta_flow, steps.least_flow_scale, steps);
      double gradient = 0;
      for (int i = 0; i < n; ++i) {
        alpha_x.step(s * n + i, x.occupancy[s / m * n + i] * lambda_x[s],
                     x_moves[s * n + i], steps.beta_x, 0, steps);
        gradient += x.pull[s / m * n + i] * alpha_x.ahead[s * n + i];
      }
      lambda_x[s] *= std::exp(-steps.eta_x * gradient);
      gradient = 0;
      for (int j = 0; j < m; ++j) {
        alpha_y.step(s * m + j, y.occupancy[s % m * m + j] * lambda_y[s],
                     y_moves[s * m + j], steps.beta_y, 0, steps);
        gradient += y.pull[s % m * m + j] * alpha_y.ahead[s * m + j];
      }
      lambda_y[s] *= std::exp(-steps.eta_y * gradient);
    }
    for (int i = 0; i < n; ++i) normalise(lambda_x, i * m, m, 1, steps.floor);
    for (int j = 0; j < m; ++j) normalise(lambda_y, j, n, m, steps.floor);
  }

  // Returns the mean cost before the round. It puts no floor under mu.
  double round(const Chain& x, const Chain& y, const Steps& steps) {
    sum_marginals(steps.weight);
    step_duals_and_conditionals(x, y, steps);
    double mean_cost = 0;
    double total = 0;
    double* mass = mu.data();
    for (int s = 0; s < pairs; ++s) {
      mean_cost += from[s] * cost[s];
      for (int i = 0; i < n; ++i) {
        const double base = cost[s] - v.ahead[s] - alpha_x.ahead[s * n + i];
        for (int j = 0; j < m; ++j) {
          total += * mass++ *=
              std::exp(-steps.eta * (base - alpha_y.ahead[s * m + j] +
                                     gamma * v.ahead[i * m + j]));
        }
      }
    }
    const double share = 1 / total;
    for (double& entry : mu) entry *= share;
    return mean_cost;
  }

  int n, m, pairs;
  double gamma;
  Table cost, start, mu, mu_sum, lambda_x, lambda_y;
  Duals alpha_x, alpha_y, v;
  Table x_moves, y_moves, from, to;
};

}  // namespace naive
