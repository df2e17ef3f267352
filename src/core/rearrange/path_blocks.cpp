#include "core/rearrange/path_blocks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <tuple>

#include "core/rearrange/key_ranks.h"

namespace ergodic {
namespace {

// A block hides about one path's worth of evidence, so it takes at least this
// many paths, and more where a start has many.
constexpr double kLeastBlock = 6;
// The log of the permutations that leave a fine enough grid of p-values.
constexpr double kLogAmplePermutations = 9;

// How one path was observed.
struct Shape {
  int start;
  int follow_up;
  // For a path with gaps, the offset and length of each run, as text.
  std::string runs;

  bool operator<(const Shape& other) const {
    return std::tie(start, follow_up, runs) <
           std::tie(other.start, other.follow_up, other.runs);
  }
};

// Path i owns the runs from result[i] up to result[i + 1].
std::vector<int> run_offsets(const Runs& runs) {
  std::vector<int> offsets{0};
  for (int run = 1; run <= runs.n_runs(); ++run) {
    if (run == runs.n_runs() ||
        runs.sources[run].path != runs.sources[run - 1].path) {
      offsets.push_back(run);
    }
  }
  return offsets;
}

std::string spell_runs(const Runs& runs, int first, int end) {
  std::string text;
  for (int run = first; run < end && end - first > 1; ++run) {
    text +=
        std::to_string(runs.sources[run].offset - runs.sources[first].offset) +
        " " + std::to_string(runs.n_moves(run) + 1) + ",";
  }
  return text;
}

// The follow-up of each of `paths`, estimated within its own group.
std::vector<int> follow_up_by_group(const std::vector<Segment>& paths,
                                    const std::vector<bool>& absorbed,
                                    int n_groups, const Uniforms& uniform) {
  std::vector<std::vector<int>> members(n_groups);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    members[paths[i].group].push_back(static_cast<int>(i));
  }
  std::vector<int> follow_up(paths.size());
  for (const std::vector<int>& group : members) {
    std::vector<int> sizes;
    std::vector<bool> ended;
    for (const int path : group) {
      sizes.push_back(paths[path].size);
      ended.push_back(absorbed[path]);
    }
    sizes = draw_follow_up(std::move(sizes), ended, uniform);
    for (std::size_t i = 0; i < group.size(); ++i) {
      follow_up[group[i]] = sizes[i];
    }
  }
  return follow_up;
}

// Replaces the number of paths of each of `shapes` by its block. Neighbouring
// shapes of one start are merged until they hold enough paths.
void merge_neighbours(std::map<Shape, int>& shapes, int n_states) {
  std::vector<int> all(n_states);
  for (const auto& [shape, n] : shapes) all[shape.start] += n;
  std::vector<int> left = all;
  int block = -1;
  int held = 0;
  for (auto& [shape, value] : shapes) {
    const int start = shape.start;
    const double least = std::max(kLeastBlock, 2 * std::sqrt(all[start]));
    if (left[start] == all[start] || std::min(held, left[start]) >= least) {
      ++block;
      held = 0;
    }
    held += value;
    left[start] -= value;
    value = block;
  }
}

}  // namespace

std::vector<Segment> whole_paths(const GroupedRuns& data) {
  const std::vector<int> offsets = run_offsets(data.runs);
  std::vector<Segment> paths;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    const int begin = data.runs.offsets[offsets[i]];
    paths.push_back(
        {begin, data.runs.offsets[offsets[i + 1]] - begin, data.group(begin)});
  }
  return paths;
}

std::vector<int> draw_follow_up(std::vector<int> sizes,
                                const std::vector<bool>& absorbed,
                                const Uniforms& uniform) {
  // By size: the paths whose follow-up ended there, and those absorbed there.
  std::map<int, std::pair<int, int>> leaving;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    std::pair<int, int>& n = leaving[sizes[i]];
    ++(absorbed[i] ? n.second : n.first);
  }
  // followed[k] is the chance of being followed to ends[k] or further.
  std::vector<int> ends;
  std::vector<double> followed{1};
  double longer = static_cast<double>(sizes.size());
  for (const auto& [size, n] : leaving) {
    longer -= n.first + n.second;
    if (n.first == 0) continue;
    ends.push_back(size);
    followed.push_back(followed.back() * (1 - n.first / (n.first + longer)));
  }
  ends.push_back(kFollowedForEver);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!absorbed[i]) continue;
    const std::ptrdiff_t reached =
        std::lower_bound(ends.begin(), ends.end(), sizes[i]) - ends.begin();
    const double drawn = uniform() * followed[reached];
    sizes[i] = ends[std::upper_bound(followed.begin() + 1, followed.end(),
                                     drawn, std::greater<>()) -
                    followed.begin() - 1];
  }
  return sizes;
}

PathBlocks block_paths(const GroupedRuns& data, const Uniforms& uniform) {
  const Runs& runs = data.runs;
  const std::vector<Segment> paths = whole_paths(data);
  const std::vector<int> offsets = run_offsets(runs);

  // The length of an absorbed path is an outcome, not a part of the design. One
  // alone is no sign of that: any path may end in a state not seen before.
  const std::vector<bool> run_absorbed = absorbed_runs(runs);
  std::vector<bool> absorbed(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    absorbed[i] = run_absorbed[offsets[i + 1] - 1];
  }
  const bool drawn = std::count(absorbed.begin(), absorbed.end(), true) >= 2;
  if (!drawn) absorbed.assign(paths.size(), false);
  const std::vector<int> follow_up =
      follow_up_by_group(paths, absorbed, data.counts.n_groups, uniform);

  std::map<Shape, int> shapes;
  std::vector<const int*> block_of(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    block_of[i] = &++shapes[{runs.start(offsets[i]), follow_up[i],
                             spell_runs(runs, offsets[i], offsets[i + 1])}];
  }
  merge_neighbours(shapes, runs.n_nodes);
  const std::size_t n_blocks = shapes.rbegin()->second + 1;
  PathBlocks result{{}, !drawn && n_blocks == shapes.size()};
  for (const int* const block : block_of) result.blocks.push_back(*block);
  return result;
}

bool has_ample_permutations(const std::vector<Segment>& paths,
                            const std::vector<int>& blocks, int n_groups) {
  const int n_blocks = 1 + *std::max_element(blocks.begin(), blocks.end());
  std::vector<double> block_sizes(n_blocks);
  std::vector<double> block_moves(n_blocks);
  std::vector<double> group_sizes(n_groups);
  std::vector<std::int64_t> keys;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    ++block_sizes[blocks[i]];
    block_moves[blocks[i]] += paths[i].size;
    ++group_sizes[paths[i].group];
    keys.push_back(std::int64_t{blocks[i]} * n_groups + paths[i].group);
  }
  const KeyRanks pairs = rank_keys(keys);
  std::vector<double> pair_sizes(pairs.n_distinct());
  for (const int pair : pairs.ranks) ++pair_sizes[pair];

  double log_permutations = 0;
  std::vector<double> squares(n_blocks);
  for (int pair = 0; pair < pairs.n_distinct(); ++pair) {
    log_permutations -= std::lgamma(pair_sizes[pair] + 1);
    squares[pairs.distinct[pair] / n_groups] += std::pow(pair_sizes[pair], 2);
  }
  // The moves that a permutation takes to another group, on average.
  double moved = 0;
  for (int block = 0; block < n_blocks; ++block) {
    log_permutations += std::lgamma(block_sizes[block] + 1);
    moved += block_moves[block] *
             (1 - squares[block] / std::pow(block_sizes[block], 2));
  }
  double share_without_blocks = 1;
  for (const double size : group_sizes) {
    share_without_blocks -=
        std::pow(size / static_cast<double>(paths.size()), 2);
  }
  const double moves =
      std::accumulate(block_moves.begin(), block_moves.end(), 0.0);
  return log_permutations >= kLogAmplePermutations &&
         moved / moves >= share_without_blocks / 2;
}

}  // namespace ergodic
