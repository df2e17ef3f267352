#include "core/rearrange/homogeneity_plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "core/rearrange/fixed_margins.h"
#include "core/rearrange/path_shuffle.h"
#include "core/rearrange/segment_swap.h"

namespace ergodic {
namespace {

// Past this many changes of state, or paths, for each state, the moves are as
// good as independent.
constexpr double kAmpleChanges = 500;

// Swapping segments cannot move the end of a run. That loses too much power
// among kManyRuns runs that average under kShortRun changes of state, or of
// which kManyAbsorbed tell of the chain by where they end.
constexpr int kManyRuns = 20;
constexpr double kShortRun = 20;
constexpr int kManyAbsorbed = 10;

// The share of the evidence that cutting runs once may lose. Past kManyMoves,
// swapping is slow enough to be worth some power.
constexpr double kMostLoss = 0.04;
constexpr double kMostLossOfMany = 0.3;
constexpr double kManyMoves = 1e5;
// Past this many, runs that are short are cut too, more finely than is best.
constexpr double kVeryManyMoves = 2e5;

// The moves to another state.
double count_changes(const Runs& runs) {
  int changes = 0;
  for (const int edge : runs.edges) {
    changes += runs.from[edge] != runs.to[edge] ? 1 : 0;
  }
  return changes;
}

// The length of the segments of kPermuteSegments, or 0 if it would lose too
// much. The states at the cuts stay as they are, and each pair of ends hides
// one segment's worth of evidence: the length balances these two losses.
// `uncut` is data.segments().
int cutting_width(const GroupedRuns& data, const std::vector<Segment>& uncut) {
  const double moves = data.runs.size();
  const double pairs = std::pow(data.counts.n_states_left(), 2);
  const double holding = moves / std::max(count_changes(data.runs), 1.0);
  const double loss = 2 * std::sqrt(holding * pairs / moves);
  if (loss > (moves > kManyMoves ? kMostLossOfMany : kMostLoss)) return 0;
  const double width = std::ceil(std::sqrt(holding * moves / pairs));

  // The remainders of runs have odd lengths and hardly move, so every group
  // needs a run of ten widths, and the mean run four.
  std::vector<int> longest(data.counts.n_groups);
  double counted = 0;
  for (const Segment& segment : uncut) {
    longest[segment.group] = std::max(longest[segment.group], segment.size);
    counted += segment.size;
  }
  const double widest = std::floor(
      std::min(*std::min_element(longest.begin(), longest.end()) / 10.0,
               counted / static_cast<double>(uncut.size()) / 4));
  if (width <= widest) return static_cast<int>(width);
  const bool narrower =
      moves > kVeryManyMoves && widest >= 1 &&
      holding / widest + widest * pairs / moves <= kMostLossOfMany;
  return narrower ? static_cast<int>(widest) : 0;
}

TableDraw segment_permutation_draw(const GroupedRuns& data) {
  const Runs& runs = data.runs;
  const std::vector<Segment> whole = data.segments();
  const int width = cutting_width(data, whole);
  if (width == 0) throw std::invalid_argument("The runs are too short to cut.");
  std::vector<Segment> segments;
  for (const Segment& uncut : whole) {
    for (int left = uncut.size; left > 0; left -= width) {
      segments.push_back({uncut.begin + uncut.size - left,
                          std::min(left, width), uncut.group});
    }
  }
  const auto kind = [&](const Segment& segment) {
    return std::make_tuple(
        segment.size, runs.from[runs.edges[segment.begin]],
        runs.to[runs.edges[segment.begin + segment.size - 1]]);
  };
  std::map<std::tuple<int, int, int>, int> block_of;
  for (const Segment& segment : segments) block_of[kind(segment)];
  int n_blocks = 0;
  for (auto& [unused, block] : block_of) block = n_blocks++;
  std::vector<int> blocks;
  blocks.reserve(segments.size());
  for (const Segment& segment : segments) {
    blocks.push_back(block_of[kind(segment)]);
  }
  return permutation_draw(runs, segments, blocks, data.counts.n_groups);
}

// A path to simulate for each segment of `data`.
std::vector<PathBatch> segment_batches(const GroupedRuns& data) {
  std::map<std::tuple<int, int, int>, std::int64_t> counts;
  for (const Segment& segment : data.segments()) {
    ++counts[{segment.group, data.runs.from[data.runs.edges[segment.begin]],
              segment.size}];
  }
  std::vector<PathBatch> batches;
  batches.reserve(counts.size());
  for (const auto& [shape, n] : counts) {
    const auto [group, start, moves] = shape;
    batches.push_back({group, start, moves, n});
  }
  return batches;
}

HomogeneityPlan pooled_plan(const GroupedRuns& data, bool periods) {
  const Runs& runs = data.runs;
  const std::vector<bool> absorbed = absorbed_runs(runs);
  if (runs.n_runs() >= kManyRuns &&
      (count_changes(runs) < kShortRun * runs.n_runs() ||
       std::count(absorbed.begin(), absorbed.end(), true) >= kManyAbsorbed)) {
    return plan_for_counts(data.counts,
                           static_cast<double>(data.segments().size()));
  }
  if (cutting_width(data, data.segments()) > 0) {
    return {{Rearrangement::kPermuteSegments}, true, true, {}};
  }
  const bool one_run = periods && runs.n_runs() == 1;
  return {{one_run ? Rearrangement::kShuffle : Rearrangement::kSwapSegments},
          true,
          true,
          {}};
}

}  // namespace

HomogeneityPlan plan_for_paths(const GroupedRuns& data,
                               const HomogeneitySettings& settings,
                               const Uniforms& uniform) {
  if (data.runs.size() == data.runs.n_paths()) {
    return {{Rearrangement::kMoves}, true, false, {}};
  }
  const bool apart = !settings.pool.value_or(true);
  if (settings.periods) {
    if (apart) return {{Rearrangement::kShuffle}, true, false, {}};
  } else if (!settings.pool.value_or(false)) {
    PathBlocks paths = block_paths(data, uniform);
    if (apart || has_ample_permutations(whole_paths(data), paths.blocks,
                                        data.counts.n_groups)) {
      return {{Rearrangement::kWholePaths},
              paths.exact,
              false,
              std::move(paths.blocks)};
    }
  }
  return pooled_plan(data, settings.periods);
}

HomogeneityPlan plan_for_counts(const GroupCounts& counts, double n_paths) {
  double changes = 0;
  for (std::size_t move = 0; move < counts.from.size(); ++move) {
    if (counts.from[move] == counts.to[move]) continue;
    changes += static_cast<double>(counts.pooled(move));
  }
  HomogeneityPlan plan{{Rearrangement::kMoves}, false, true, {}};
  if (std::max(changes, n_paths) < kAmpleChanges * counts.n_states_left()) {
    plan.rearrangements.push_back(Rearrangement::kPooledFit);
  }
  return plan;
}

TableDraw move_permutation_draw(const GroupCounts& counts) {
  FixedMargins margins{{}, {}, TableCounts(counts.counts.size())};
  std::vector<std::int64_t> leaving(counts.n_groups);
  const int n_moves = static_cast<int>(counts.from.size());
  for (int move = 0; move < n_moves; ++move) {
    const int column = move * counts.n_groups;
    margins.columns.add(column, counts.pooled(move));
    for (int group = 0; group < counts.n_groups; ++group) {
      leaving[group] += counts.counts[column + group];
    }
    if (move + 1 < n_moves && counts.from[move + 1] == counts.from[move]) {
      continue;
    }
    for (int group = 0; group < counts.n_groups; ++group) {
      margins.rows.add(group, std::exchange(leaving[group], 0));
    }
    margins.rows.close_set();
    margins.columns.close_set();
  }
  return margin_draw(std::move(margins));
}

TableDraw homogeneity_draw(const GroupedRuns& data, Rearrangement rearrangement,
                           const std::vector<int>& blocks, std::uint64_t key,
                           const Worker& worker) {
  switch (rearrangement) {
    case Rearrangement::kMoves:
      return move_permutation_draw(data.counts);
    case Rearrangement::kPooledFit:
      return pooled_fit_draw(data.counts, segment_batches(data));
    case Rearrangement::kWholePaths:
      return permutation_draw(data.runs, whole_paths(data), blocks,
                              data.counts.n_groups);
    case Rearrangement::kShuffle:
      return shuffle_draw(data.runs, data.layout, {}, key);
    case Rearrangement::kSwapSegments:
      return swap_draw(data.runs, data.layout, key, worker);
    case Rearrangement::kPermuteSegments:
      return segment_permutation_draw(data);
  }
  throw std::invalid_argument("There is no such rearrangement.");
}

}  // namespace ergodic
