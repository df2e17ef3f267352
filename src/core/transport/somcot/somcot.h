// SOMCOT (Calo and others 2025) in its three settings. Each takes the rounds of
// rounds.h, and ends with the certificate of certificate.h.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/support/parallel.h"
#include "core/transport/chain_input.h"
#include "core/transport/occupancy.h"
#include "core/transport/somcot/certificate.h"
#include "core/transport/somcot/iterates.h"

namespace ergodic::somcot {

enum class Rule : std::uint8_t {
  // Practical steps on the chains fitted to all the data, until they settle.
  kAuto,
  // The same steps in one pass: the chains are refitted as each batch of new
  // samples comes in. If that leaves them unsettled, kAuto goes on.
  kMinibatch,
  // The paper's Algorithm 1: a round for each pair of new samples, with every
  // move allowed, a uniform start and no restart.
  kTheory
};

// The new samples of one chain.
struct Feed {
  std::int64_t size = 0;
  // Gives the next samples, as many as it is asked for. Only the calling thread
  // calls it.
  std::function<std::vector<Move>(int)> take;
};

// One chain's data.
struct Side {
  // Its source, and the counts from before this call, which may be none.
  ChainInput earlier;
  // What the one-pass rules read.
  Feed feed;
};

// A run has settled when its estimate and its bounds span at most this.
constexpr double kTolerance = 0.002;

struct Settings {
  Rule rule = Rule::kAuto;
  // The most rounds of this call, besides those of a pass.
  std::int64_t max_rounds = 1000000;
};

// The mean cost under the mean of mu after some round. The bounds are NaN
// within a pass of batches, as the chains are still changing.
struct TracePoint {
  double round;
  double estimate;
  Bounds bounds;
};

struct Result {
  // The last is the answer.
  std::vector<TracePoint> trace;
  // By pair, the means over rounds of mu and of the two conditionals.
  std::vector<double> coupling;
  std::vector<double> y_given_x;
  std::vector<double> x_given_y;
  bool settled = false;
  // The rounds of this call that read samples.
  double pass_rounds = 0;
};

// Goes on from `iterates`, which are empty or were left by a call with the same
// rule on the `earlier` counts. `chains` are fitted to all the data, and are
// what the bounds concern. Memory is linear in cells(P) cells(Q), and under
// theory steps in n^2 m^2.
Result solve(const ChainPair& chains, const Side& x, const Side& y,
             const Settings& settings, Iterates& iterates,
             const Execution& execution = {});

// The number of rounds that theory_error_bound() takes for a run. It is their
// true number after the first call, and grows more slowly in later ones.
double effective_rounds(const Iterates& iterates);

}  // namespace ergodic::somcot
