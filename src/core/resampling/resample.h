// The one resampling loop, behind every Monte Carlo test and power study.
//
// A test supplies a draw, which makes one data set under its null hypothesis
// (by simulating, rearranging, flipping signs or refitting), and a score, which
// reduces a data set to a few statistics. Only the statistics are kept.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "core/random/stream.h"
#include "core/support/parallel.h"

namespace ergodic {

// The least number that counts as reaching `value`. Equal statistics can differ
// in their last bits, because they were summed in another order.
inline double tie_floor(double value) {
  return std::isinf(value) ? value : value - 1e-9 * (1 + std::abs(value));
}

// The statistics of one data set. Large values are the extreme ones.
struct Scores {
  // The statistics that the test's p-value combines. Data that the null
  // hypothesis forbids have all of them infinite.
  std::vector<double> parts;
  // Scores of the items that get p-values of their own, such as the states.
  // Each family of items is adjusted for multiplicity apart from the others.
  std::vector<std::vector<double>> families;
};

// Replicate r uses stream r of the key, whichever thread or machine draws it.
struct Replicates {
  std::uint64_t key = 0;
  std::uint64_t first = 0;
  std::size_t count = 0;
};

struct Resampled {
  // The parts of one replicate after those of another.
  std::vector<double> parts;
  // For each item of each family, the replicates in which it, or an item whose
  // observed score is no higher, reached its observed score. These are the
  // counts behind Westfall and Young's step-down p-values.
  std::vector<std::vector<std::int64_t>> reached;
};

// Draws one data set and scores it.
using Trial = std::function<void(Stream&, Scores&, const Worker&)>;

// Runs `trial` once for each replicate. `observed` holds the data's scores, and
// sets the number of parts; families that it leaves out are not counted. Each
// thread calls its own copy of `trial`, which may therefore hold scratch space.
Resampled run_trials(const Trial& trial, const Scores& observed,
                     const Replicates& replicates, const Execution& execution);

// The same for draw(stream, data, worker), which overwrites a `Data`, followed
// by score(data, scores). Each thread has its own copies of all three.
template <typename Data, typename Draw, typename Score>
Resampled resample(Draw draw, Score score, const Scores& observed,
                   const Replicates& replicates, const Execution& execution) {
  return run_trials(
      [draw = std::move(draw), score = std::move(score), data = Data()](
          Stream& stream, Scores& scores, const Worker& worker) mutable {
        draw(stream, data, worker);
        score(std::as_const(data), scores);
      },
      observed, replicates, execution);
}

}  // namespace ergodic
