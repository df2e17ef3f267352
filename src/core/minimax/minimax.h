// Algorithm 1 of Wolfer and Kontorovich (2020), "Minimax testing of identity to
// a reference ergodic Markov chain", with explicit constants.
//
// It has two stages. The visit check (the "gate" of R's results) rejects a path
// that leaves some state under half, or over three halves, as often as the
// stationary distribution predicts. Then the first successors of each state,
// which are independent draws from its row, go to that row's tester. Each stage
// gets half of `delta` for its false rejections.
#pragma once

#include <cstdint>
#include <vector>

#include "core/chain/sparse_rows.h"
#include "core/minimax/row_tester.h"

namespace ergodic {

// To tell `reference`, an irreducible chain, from every chain that has a row at
// total variation `eps` or more, with both errors at most `delta`.
struct MinimaxProblem {
  SparseRows reference;
  std::vector<double> stationary;
  // For each state, the longest expected time to reach it or to return to it.
  std::vector<double> hitting_times;
  double eps = 0;
  double delta = 0;
};

// What a path must provide. Lengths count states, and may be infinite.
struct MinimaxPlan {
  RowMethod method = RowMethod::kL1;
  // By state: the successors that its tester needs, and the length at which a
  // path that passes the visit check has them.
  std::vector<double> successors;
  std::vector<double> lengths;
  // From this length the first error is bounded, and from `length` both are.
  double gate_length = 0;
  double length = 0;
  // The state that sets `length`.
  int limiting_state = 0;
};

// The fewest moves n at which the reference fails the visit check with at most
// `chance`, from any start. With H the hitting times, the chance is at most
//   sum over states of 1.42 exp(-0.0857 n / H) + 1.15 exp(-n / (24 H)),
// by Kac's inequality for the moments of a return time, and Chernoff's bound.
double visit_check_moves(const std::vector<double>& hitting_times,
                         double chance);

// The plan for whichever of `methods` needs the shortest path.
MinimaxPlan plan_minimax(const MinimaxProblem& problem,
                         const std::vector<RowMethod>& methods);

// A path in storage that the caller owns. Its state at time t is
// state_of[codes[t]], so that a long path need not be copied to be relabelled.
struct CodedPath {
  const int* codes = nullptr;
  std::int64_t length = 0;
  std::vector<int> state_of;
};

// kInconclusive: the path is too short for a bound on the outcome's error.
enum class Decision : std::uint8_t { kAccept, kReject, kInconclusive };

struct StateOutcome {
  // The moves out of the state, and those that the reference predicts.
  std::int64_t visits = 0;
  double expected = 0;
  bool passed_visit_check = false;
  RowVerdict row;
};

struct MinimaxOutcome {
  std::vector<StateOutcome> states;
  // The moves from a state to itself.
  std::int64_t stays = 0;
  bool rejected = false;
  Decision decision = Decision::kInconclusive;
};

// Runs the algorithm on a path of two states or more. A row's tester gets half
// the expected number of successors, rounded up: the proof covers a fixed
// number, and no more. A state that has fewer is not tested.
MinimaxOutcome run_minimax(const MinimaxProblem& problem,
                           const MinimaxPlan& plan, const CodedPath& path);

}  // namespace ergodic
