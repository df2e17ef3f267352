#include "core/reversibility/flows.h"

#include <algorithm>

#include "core/random/binomial.h"

namespace ergodic {
namespace {

using Numbers = std::vector<double>;

// Overwrites `flows`, where n_forward(kind) loops of each kind run forward.
template <typename Count>
void sum_flows(const Loops& loops, const Count& n_forward, Numbers& flows) {
  flows.assign(loops.pairs.size(), 0);
  for (const LoopKind& kind : loops.kinds) {
    const double net = static_cast<double>(2 * n_forward(kind) - kind.n_loops);
    for (const auto& [pair, flow] : kind.flows) flows[pair] += net * flow;
  }
}

void score_flows(const Loops& loops, const Numbers& variances,
                 const Numbers& flows, Scores& scores) {
  scores.parts.assign(1, 0);
  scores.families.resize(1);
  scores.families[0].resize(flows.size());
  for (std::size_t pair = 0; pair < flows.size(); ++pair) {
    const double square = flows[pair] * flows[pair];
    scores.parts[0] += square / loops.pairs[pair].moves;
    // A variance is a whole number, and where it is zero so is the flow.
    scores.families[0][pair] = square / std::max(variances[pair], 1.0);
  }
}

}  // namespace

Numbers net_flows(const Loops& loops) {
  Numbers flows;
  sum_flows(
      loops, [](const LoopKind& kind) { return kind.n_forward; }, flows);
  return flows;
}

Numbers flow_variances(const Loops& loops) {
  Numbers variances(loops.pairs.size());
  for (const LoopKind& kind : loops.kinds) {
    for (const auto& [pair, flow] : kind.flows) {
      variances[pair] += static_cast<double>(kind.n_loops) * flow * flow;
    }
  }
  return variances;
}

Scores score_loops(const Loops& loops) {
  Scores scores;
  score_flows(loops, flow_variances(loops), net_flows(loops), scores);
  return scores;
}

Resampled resample_loops(const Loops& loops, const Scores& observed,
                         const Replicates& replicates,
                         const Execution& execution) {
  const Numbers variances = flow_variances(loops);
  const Chance fair(0.5);
  return resample<Numbers>(
      [&](Stream& stream, Numbers& flows, const Worker&) {
        const auto toss = [&](const LoopKind& kind) {
          // Most long loops are alone of their kind, and one bit serves them.
          return kind.n_loops == 1
                     ? static_cast<std::int64_t>(stream.bits() >> 63)
                     : draw_binomial(stream, kind.n_loops, fair);
        };
        sum_flows(loops, toss, flows);
      },
      [&](const Numbers& flows, Scores& scores) {
        score_flows(loops, variances, flows, scores);
      },
      observed, replicates, execution);
}

}  // namespace ergodic
