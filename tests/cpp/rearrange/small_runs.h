// Small data sets, and a check of uniformity, for the tests of the samplers.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/rearrange/group_tables.h"

namespace ergodic {

// A negative state is missing.
inline CodedPaths paths_of(const std::vector<std::vector<int>>& paths,
                           int n_states) {
  CodedPaths coded{n_states, {}, {}};
  for (const std::vector<int>& path : paths) {
    coded.codes.insert(coded.codes.end(), path.begin(), path.end());
    coded.lengths.push_back(static_cast<int>(path.size()));
  }
  return coded;
}

inline Runs runs_of(const std::vector<std::vector<int>>& paths, int n_states) {
  return code_runs(paths_of(paths, n_states), 1, 1);
}

// Each of `paths` lies whole in its one of `groups`.
inline GroupedRuns grouped(const std::vector<std::vector<int>>& paths,
                           int n_states, const std::vector<int>& groups) {
  const Runs runs = runs_of(paths, n_states);
  std::vector<int> by_move;
  for (int run = 0; run < runs.n_runs(); ++run) {
    by_move.insert(by_move.end(), runs.n_moves(run),
                   groups[runs.sources[run].path]);
  }
  return {runs, by_move, 1 + *std::max_element(groups.begin(), groups.end())};
}

// `n` paths of independent states, each `length` long.
inline std::vector<std::vector<int>> random_paths(int n, int length,
                                                  int n_states) {
  Stream stream(9, 0);
  std::vector<std::vector<int>> paths(n, std::vector<int>(length));
  for (std::vector<int>& path : paths) {
    for (int& state : path) state = static_cast<int>(stream.below(n_states));
  }
  return paths;
}

// Do `edges` make unbroken runs, with the starts of those of `runs`?
inline bool keeps_starts(const Runs& runs, const std::vector<int>& edges) {
  for (int run = 0; run < runs.n_runs(); ++run) {
    int node = runs.from[runs.edges[runs.offsets[run]]];
    for (int at = runs.offsets[run]; at < runs.offsets[run + 1]; ++at) {
      if (runs.from[edges[at]] != node) return false;
      node = runs.to[edges[at]];
    }
  }
  return true;
}

// Every order of the edges of `runs` that keeps_starts(), by brute force.
inline std::map<std::vector<int>, int> every_arrangement(const Runs& runs) {
  std::map<std::vector<int>, int> found;
  std::vector<int> edges = runs.edges;
  std::sort(edges.begin(), edges.end());
  do {
    if (keeps_starts(runs, edges)) found[edges] = 0;
  } while (std::next_permutation(edges.begin(), edges.end()));
  return found;
}

// Pearson's statistic of `seen` is within five standard errors of its mean.
template <typename Key>
void expect_uniform(const std::map<Key, int>& seen) {
  double total = 0;
  for (const auto& [key, n] : seen) total += n;
  const double freedom = static_cast<double>(seen.size()) - 1;
  const double expected = total / (freedom + 1);
  double pearson = 0;
  for (const auto& [key, n] : seen) pearson += std::pow(n - expected, 2);
  EXPECT_LT(pearson / expected, freedom + 5 * std::sqrt(2 * freedom));
}

}  // namespace ergodic
