// Small tapes, and a check of uniformity, for the tests of the samplers.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/rearrange/tape.h"

namespace ergodic {

// Edge from * n_states + to is the move between those states.
inline Tape tape_of(const std::vector<std::vector<int>>& paths, int n_states) {
  Tape tape;
  tape.n_nodes = n_states;
  for (int edge = 0; edge < n_states * n_states; ++edge) {
    tape.tails.push_back(edge / n_states);
    tape.heads.push_back(edge % n_states);
  }
  for (const std::vector<int>& path : paths) {
    for (std::size_t i = 1; i < path.size(); ++i) {
      tape.edges.push_back(path[i - 1] * n_states + path[i]);
    }
    tape.offsets.push_back(static_cast<int>(tape.edges.size()));
  }
  return tape;
}

// Do `edges` make unbroken runs, with the starts of those of `tape`?
inline bool keeps_starts(const Tape& tape, const std::vector<int>& edges) {
  for (int run = 0; run < tape.n_runs(); ++run) {
    int node = tape.tails[tape.edges[tape.offsets[run]]];
    for (int at = tape.offsets[run]; at < tape.offsets[run + 1]; ++at) {
      if (tape.tails[edges[at]] != node) return false;
      node = tape.heads[edges[at]];
    }
  }
  return true;
}

// Every order of the edges of `tape` that keeps_starts(), by brute force.
inline std::map<std::vector<int>, int> every_arrangement(const Tape& tape) {
  std::map<std::vector<int>, int> found;
  std::vector<int> edges = tape.edges;
  std::sort(edges.begin(), edges.end());
  do {
    if (keeps_starts(tape, edges)) found[edges] = 0;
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
