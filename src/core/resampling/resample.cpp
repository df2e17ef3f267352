#include "core/resampling/resample.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ergodic {
namespace {

using Tallies = std::vector<std::vector<std::int64_t>>;

// Aligned, so that threads never write to one cache line.
struct alignas(128) Workspace {
  Trial trial;
  Scores scores;
  Tallies reached;
};

// An item of a family, and the least score that reaches its observed one.
struct Hurdle {
  std::size_t item;
  double floor;
};

std::vector<Hurdle> rising_hurdles(const std::vector<double>& observed) {
  std::vector<Hurdle> hurdles;
  hurdles.reserve(observed.size());
  for (const double score : observed) {
    hurdles.push_back({hurdles.size(), tie_floor(score)});
  }
  std::stable_sort(hurdles.begin(), hurdles.end(),
                   [&observed](const Hurdle& a, const Hurdle& b) {
                     return observed[a.item] < observed[b.item];
                   });
  return hurdles;
}

void count_reached(const std::vector<Hurdle>& hurdles,
                   const std::vector<double>& scores,
                   std::vector<std::int64_t>& reached) {
  if (scores.size() != hurdles.size()) {
    throw std::invalid_argument("The data and a replicate differ in shape.");
  }
  double highest = -std::numeric_limits<double>::infinity();
  for (const Hurdle& hurdle : hurdles) {
    highest = std::max(highest, scores[hurdle.item]);
    reached[hurdle.item] += highest >= hurdle.floor ? 1 : 0;
  }
}

}  // namespace

Resampled run_trials(const Trial& trial, const Scores& observed,
                     const Replicates& replicates, const Execution& execution) {
  const std::size_t n_parts = observed.parts.size();
  Resampled result{std::vector<double>(n_parts * replicates.count), {}};
  std::vector<std::vector<Hurdle>> hurdles;
  for (const std::vector<double>& family : observed.families) {
    hurdles.push_back(rising_hurdles(family));
    result.reached.emplace_back(family.size());
  }

  std::vector<Workspace> spaces(std::max(execution.threads, 1));
  parallel_for(replicates.count, execution,
               [&](std::size_t i, const Worker& worker) {
                 Workspace& space = spaces[worker.id];
                 if (!space.trial) space = {trial, {}, result.reached};
                 Stream stream(replicates.key, replicates.first + i);
                 space.trial(stream, space.scores, worker);
                 if (space.scores.parts.size() != n_parts) {
                   throw std::invalid_argument("Some statistics are missing.");
                 }
                 std::copy_n(space.scores.parts.data(), n_parts,
                             result.parts.data() + i * n_parts);
                 for (std::size_t k = 0; k < hurdles.size(); ++k) {
                   count_reached(hurdles[k], space.scores.families.at(k),
                                 space.reached[k]);
                 }
               });
  for (const Workspace& space : spaces) {
    for (std::size_t k = 0; k < space.reached.size(); ++k) {
      std::transform(space.reached[k].begin(), space.reached[k].end(),
                     result.reached[k].begin(), result.reached[k].begin(),
                     std::plus<>());
    }
  }
  return result;
}

}  // namespace ergodic
