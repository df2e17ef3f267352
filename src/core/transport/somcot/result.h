// What SOMCOT returns under every step rule.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// The estimate after some number of rounds.
struct TracePoint {
  double round;
  double estimate;
};

struct SomcotResult {
  double distance = 0;
  // By pair: the discounted share of time, and the two conditionals. Those are
  // empty where they are the coupling's own.
  std::vector<double> coupling;
  std::vector<double> y_given_x;
  std::vector<double> x_given_y;
  // For the rounds of this call only.
  std::vector<TracePoint> trace;
  // All the rounds so far.
  double rounds = 0;
  bool converged = false;
};

// The first round after `done` that a one-pass rule traces. These rounds are
// about 5% apart, so that a long stream has few.
inline std::int64_t next_traced(std::int64_t done) {
  std::int64_t round = 1;
  while (round <= done) round += 1 + round / 20;
  return round;
}

}  // namespace ergodic
