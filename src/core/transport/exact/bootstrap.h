// The bootstrap of the distance between two estimated chains. It gives the
// interval, and the "noise floor": the distance that samples of these sizes
// would show if both came from one chain.
#pragma once

#include <cstdint>
#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_input.h"

namespace ergodic {

// What is known of two chains, at least one of them through a sample.
struct InputPair {
  ChainInput x;
  ChainInput y;
  // The cost by pair of states and the discount, as in ChainPair.
  std::vector<double> cost;
  double gamma = 0.9;
};

struct DistanceReplicate {
  // Between the two chains estimated from bootstrap samples.
  double distance = 0;
  // The distance of each of those from its original estimate, summed. Two
  // states of one chain cost the most that swapping them changes the cost by,
  // so by the triangle inequality this bounds the change in `distance`.
  double drift = 0;
  // Between two samples, of the two sizes, from one of the estimates. Where
  // both chains were sampled, the replicates take them in turn.
  double noise = 0;
  // The widest of the solver's brackets on those distances.
  double bracket = 0;
};

// `count` replicates, numbered from `first`, on the random streams of `key`.
struct BootstrapSettings {
  std::uint64_t key = 0;
  std::int64_t first = 0;
  int count = 0;
  // Leaves the drift and the noise at zero.
  bool distance_only = false;
};

// The replicates numbered from `first`, each on the stream of its number.
std::vector<DistanceReplicate> bootstrap_distance(
    const InputPair& data, const BootstrapSettings& settings,
    const Execution& execution);

}  // namespace ergodic
