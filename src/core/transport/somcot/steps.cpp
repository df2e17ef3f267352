#include "core/transport/somcot/steps.h"

#include <cmath>

#include "core/transport/somcot/saddle.h"

namespace ergodic::somcot {

Steps practical_steps(int n_pairs, double gamma) {
  Steps steps;
  steps.eta = 2 * std::sqrt(1 - gamma);
  steps.eta_x = steps.eta_y = 4 * steps.eta;
  steps.beta_x = steps.beta_y = steps.beta_flow = 1 / (4 * steps.eta);
  steps.adaptive = true;
  steps.least_flow_scale = 1e-4 / n_pairs;
  steps.floor = 1e-7 * (1 - gamma) / n_pairs;
  steps.weight = 1;
  return steps;
}

double usual_rounds(double gamma) { return 150 / std::sqrt(1 - gamma); }

Steps theory_steps(int n, int m, double gamma, double rounds, double weight) {
  const double pairs = static_cast<double>(n) * m;
  const double radius = move_radius(gamma);
  const double root = weight / std::sqrt(rounds);
  Steps steps;
  steps.eta =
      root * (1 - gamma) / (15 + gamma) * std::sqrt(4 * std::log(pairs));
  steps.eta_x = root * std::sqrt(2 * std::log(m) * n) / radius;
  steps.eta_y = root * std::sqrt(2 * std::log(n) * m) / radius;
  steps.beta_x = root * radius * std::sqrt(pairs * n / 2);
  steps.beta_y = root * radius * std::sqrt(pairs * m / 2);
  steps.beta_flow = root * flow_radius(gamma) * std::sqrt(pairs / 2);
  steps.weight = weight;
  return steps;
}

double theory_error_bound(int n, int m, double gamma, double rounds,
                          double delta) {
  const double pairs = static_cast<double>(n) * m;
  const double coupling =
      (15 + gamma) / (1 - gamma) * std::sqrt(2 * std::log(pairs));
  const double conditionals =
      std::sqrt(n * std::log(m)) + std::sqrt(m * std::log(n));
  const double duals = 2 * (n * std::sqrt(m) + m * std::sqrt(n));
  const double noise = 4 * std::sqrt(-std::log(delta));
  return std::sqrt(2 / rounds) *
         (coupling + flow_radius(gamma) * std::sqrt(pairs) +
          move_radius(gamma) * (conditionals + duals + noise));
}

}  // namespace ergodic::somcot
