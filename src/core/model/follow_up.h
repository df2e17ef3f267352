// How long paths would have been followed, had they not left the study.
//
// A loan that defaults, or a patient who dies, is seldom recorded to the end of
// the study. The length of such a path depends on its states, so replicates
// must not copy it. The other paths, the survivors, show how follow-up ends.
#pragma once

#include <cstdint>
#include <vector>

namespace ergodic {

// Paths that were followed alike. All times are on one clock.
struct FollowUp {
  double begin = 0;
  // When they entered the state that ends recording. Infinite for survivors.
  double exit = 0;
  // Their last record, which is after `exit` if they were padded.
  double end = 0;
  std::int64_t n_paths = 1;
};

// The log-rank z statistic for records ending sooner (positive) or later after
// an exit than before one. It is about standard normal if follow-up does not
// depend on the states.
double exit_log_rank(const std::vector<FollowUp>& groups);

// Paths of the group `group` that take the follow-up of the group `donor`. The
// donor is -1 if they would have outlasted every survivor.
struct Loan {
  int group;
  int donor;
  std::int64_t n_paths;
};

// Shares the paths that exited among the survivors who were followed at least
// as long, by the Kaplan-Meier estimate of when follow-up ends. The shares are
// systematic, not random, so the result depends on the groups alone.
std::vector<Loan> borrow_follow_up(const std::vector<FollowUp>& groups);

}  // namespace ergodic
