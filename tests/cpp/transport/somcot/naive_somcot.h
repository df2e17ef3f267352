// SOMCOT on the whole table mu(x, y, x', y'), written straight from the
// Lagrangian. It is the oracle of the tests and the peer of the benchmark.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace naive {

using Table = std::vector<double>;

// Turns the `count` entries of `logs` from `first`, `stride` apart, into a
// distribution.
inline void softmax(const Table& logs, int first, int count, int stride,
                    Table& stationary) {
  const int last = first + count * stride;
  double top = logs[first];
  for (int i = first; i < last; i += stride) top = std::max(top, logs[i]);
  double total = 0;
  for (int i = first; i < last; i += stride) {
    total += stationary[i] = std::exp(logs[i] - top);
  }
  for (int i = first; i < last; i += stride) stationary[i] *= 1 / total;
}

// Both chains start in state 0. The pair s is x * m + y, and mu(s, t) is at
// s * n * m + t.
struct Somcot {
  Somcot(int n, int m, const Table& cost, double gamma)
      : n(n),
        m(m),
        pairs(n * m),
        gamma(gamma),
        cost(cost),
        log_mu(1L * pairs * pairs),
        log_x(pairs),
        log_y(pairs),
        alpha_x(1L * pairs * n),
        alpha_y(1L * pairs * m),
        v(pairs),
        mu(log_mu),
        lambda_x(pairs),
        lambda_y(pairs) {}

  void normalise() {
    softmax(log_mu, 0, pairs * pairs, 1, mu);
    for (int x = 0; x < n; ++x) softmax(log_x, x * m, m, 1, lambda_x);
    for (int y = 0; y < m; ++y) softmax(log_y, y, n, m, lambda_y);
  }

  void sum_marginals() {
    x_moves.assign(alpha_x.size(), 0);
    y_moves.assign(alpha_y.size(), 0);
    from.assign(pairs, 0);
    to.assign(pairs, 0);
    const double* mass = mu.data();
    for (int s = 0; s < pairs; ++s) {
      for (int i = 0; i < n; ++i) {
        double sum = 0;
        for (int j = 0; j < m; ++j, ++mass) {
          sum += *mass;
          y_moves[s * m + j] += *mass;
          to[i * m + j] += *mass;
        }
        from[s] += x_moves[s * n + i] = sum;
      }
    }
  }

  double flow_residual(int s) const {
    return (s == 0 ? 1 - gamma : 0) + gamma * to[s] - from[s];
  }

  // At the current distributions, with the one-sample occupancies of (x,
  // next_x) and (y, next_y).
  double lagrangian(int x, int next_x, int y, int next_y) {
    sum_marginals();
    double value = 0;
    for (int s = 0; s < pairs; ++s) {
      value += from[s] * cost[s] + v[s] * flow_residual(s);
      for (int i = 0; i < n; ++i) {
        const double target = s / m == x && i == next_x ? lambda_x[s] : 0;
        value += alpha_x[s * n + i] * (target - x_moves[s * n + i]);
      }
      for (int j = 0; j < m; ++j) {
        const double target = s % m == y && j == next_y ? lambda_y[s] : 0;
        value += alpha_y[s * m + j] * (target - y_moves[s * m + j]);
      }
    }
    return value;
  }

  // One of `rounds` rounds. Returns the mean cost before it.
  double round(int x, int next_x, int y, int next_y, double rounds) {
    const double big = 6 / (1 - gamma);
    const double small = 2 / (1 - gamma);
    const double eta = (1 - gamma) / (15 + gamma) *
                       std::sqrt(2 * std::log(1.0 * pairs * pairs) / rounds);
    const double eta_x = std::sqrt(2 * n * std::log(m) / rounds) / big;
    const double eta_y = std::sqrt(2 * m * std::log(n) / rounds) / big;
    const double beta = std::sqrt(pairs / (2 * rounds));
    const double beta_x = big * beta * std::sqrt(n);
    const double beta_y = big * beta * std::sqrt(m);
    normalise();
    sum_marginals();
    double* entry = log_mu.data();
    for (int s = 0; s < pairs; ++s) {
      for (int i = 0; i < n; ++i) {
        const double base = cost[s] - v[s] - alpha_x[s * n + i];
        for (int j = 0; j < m; ++j) {
          *entry++ -= eta * (base - alpha_y[s * m + j] + gamma * v[i * m + j]);
        }
      }
    }
    double mean_cost = 0;
    for (int s = 0; s < pairs; ++s) {
      mean_cost += from[s] * cost[s];
      if (s / m == x) log_x[s] -= eta_x * alpha_x[s * n + next_x];
      if (s % m == y) log_y[s] -= eta_y * alpha_y[s * m + next_y];
      for (int i = 0; i < n; ++i) {
        const double target = s / m == x && i == next_x ? lambda_x[s] : 0;
        double& dual = alpha_x[s * n + i];
        dual = std::clamp(dual + beta_x * (target - x_moves[s * n + i]), -big,
                          big);
      }
      for (int j = 0; j < m; ++j) {
        const double target = s % m == y && j == next_y ? lambda_y[s] : 0;
        double& dual = alpha_y[s * m + j];
        dual = std::clamp(dual + beta_y * (target - y_moves[s * m + j]), -big,
                          big);
      }
      v[s] = std::clamp(v[s] + small * beta * flow_residual(s), -small, small);
    }
    return mean_cost;
  }

  int n, m, pairs;
  double gamma;
  Table cost, log_mu, log_x, log_y, alpha_x, alpha_y, v;
  Table mu, lambda_x, lambda_y, x_moves, y_moves, from, to;
};

}  // namespace naive
