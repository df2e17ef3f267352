// Patterns of rates, and data whose fit is known.
#pragma once

#include <initializer_list>
#include <vector>

#include "core/fit/intervals.h"
#include "core/model/continuous.h"
#include "core/support/dense.h"

namespace ergodic {

inline Vector rates_of(std::initializer_list<double> values) {
  return Vector::Map(values.begin(), static_cast<Eigen::Index>(values.size()));
}

// With equal rates, its generator cannot be diagonalised.
inline RatePattern progressive() { return {3, {{0, 1}, {1, 2}}, {}, false}; }

// With similar rates, its generator has complex eigenvalues.
inline RatePattern cycle() { return {3, {{0, 1}, {1, 2}, {2, 0}}, {}, false}; }

// Illness with recovery, and a death that is dated exactly.
inline RatePattern illness_death() {
  return {3, {{0, 1}, {0, 2}, {1, 0}, {1, 2}}, {false, false, true}, false};
}

// The expected counts of 1000 visits from each state at each of `lags`. Their
// maximum-likelihood estimate is `rates`.
inline std::vector<Interval> expected_visits(const RatePattern& pattern,
                                             const Vector& rates,
                                             const std::vector<double>& lags) {
  Matrix generator = Matrix::Zero(pattern.n_states, pattern.n_states);
  for (int at = 0; at < rates.size(); ++at) {
    generator(pattern.moves[at].from, pattern.moves[at].to) = rates[at];
    generator(pattern.moves[at].from, pattern.moves[at].from) -= rates[at];
  }
  std::vector<Interval> intervals;
  for (const double lag : lags) {
    const Matrix chain = transition_matrix(generator, lag);
    for (int from = 0; from < pattern.n_states; ++from) {
      for (int to = 0; to < pattern.n_states; ++to) {
        intervals.push_back({from, to, lag, 1000 * chain(from, to)});
      }
    }
  }
  return intervals;
}

}  // namespace ergodic
