#include "core/model/follow_up.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ergodic {
namespace {

// What happens at one time, in numbers of paths.
struct Moment {
  double beginning = 0;
  double exiting = 0;
  double ending_after_exit = 0;
  double ending_alive = 0;
  std::vector<int> survivors;

  // Those who began earlier, and have not ended earlier.
  double alive = 0;
  double exited = 0;
};

std::map<double, Moment> timeline(const std::vector<FollowUp>& groups) {
  std::map<double, Moment> moments;
  for (int i = 0; i < static_cast<int>(groups.size()); ++i) {
    const FollowUp& group = groups[i];
    if (group.end <= group.begin) continue;
    const double n = static_cast<double>(group.n_paths);
    moments[group.begin].beginning += n;
    if (std::isinf(group.exit)) {
      moments[group.end].ending_alive += n;
      moments[group.end].survivors.push_back(i);
    } else {
      moments[group.exit].exiting += n;
      moments[group.end].ending_after_exit += n;
    }
  }
  double alive = 0;
  double exited = 0;
  for (auto& [time, moment] : moments) {
    moment.alive = alive - moment.exiting;
    moment.exited = exited + moment.exiting;
    alive = moment.alive - moment.ending_alive + moment.beginning;
    exited = moment.exited - moment.ending_after_exit;
  }
  return moments;
}

// The times at which survivors end, with minus the log of the Kaplan-Meier
// chance of being followed beyond each.
struct Endings {
  std::vector<double> times;
  std::vector<double> hazards;
  std::vector<std::vector<int>> survivors;
};

Endings list_endings(const std::vector<FollowUp>& groups) {
  // Stands for the infinite hazard of a time that ends all follow-up.
  constexpr double kCertain = 50;
  Endings endings;
  double hazard = 0;
  for (const auto& [time, moment] : timeline(groups)) {
    if (moment.ending_alive == 0) continue;
    hazard +=
        std::min(-std::log1p(-moment.ending_alive / moment.alive), kCertain);
    endings.times.push_back(time);
    endings.hazards.push_back(hazard);
    endings.survivors.push_back(moment.survivors);
  }
  return endings;
}

}  // namespace

double exit_log_rank(const std::vector<FollowUp>& groups) {
  double excess = 0;
  double variance = 0;
  for (const auto& [time, moment] : timeline(groups)) {
    const double at_risk = moment.alive + moment.exited;
    if (at_risk < 2) continue;
    const double ending = moment.ending_alive + moment.ending_after_exit;
    const double share = moment.exited / at_risk;
    excess += moment.ending_after_exit - ending * share;
    variance +=
        ending * share * (1 - share) * (at_risk - ending) / (at_risk - 1);
  }
  return variance > 0 ? excess / std::sqrt(variance) : 0;
}

std::vector<Loan> borrow_follow_up(const std::vector<FollowUp>& groups) {
  // Its multiples are spread evenly over (0, 1), however many are taken.
  constexpr double kGoldenRatio = 0.6180339887498949;
  const Endings endings = list_endings(groups);
  const std::vector<double>& hazards = endings.hazards;
  std::vector<Loan> loans;
  double offset = 0;
  for (int i = 0; i < static_cast<int>(groups.size()); ++i) {
    if (std::isinf(groups[i].exit)) continue;
    auto next = hazards.begin() +
                (std::lower_bound(endings.times.begin(), endings.times.end(),
                                  groups[i].exit) -
                 endings.times.begin());
    const double passed = next == hazards.begin() ? 0 : *(next - 1);
    const std::int64_t n_paths = groups[i].n_paths;
    const double n = static_cast<double>(n_paths);
    offset = std::fmod(offset + kGoldenRatio, 1.0);
    // Path j ends at the quantile (j + offset) / n.
    for (std::int64_t placed = 0; placed < n_paths; ++next) {
      const double quantile = (static_cast<double>(placed) + offset) / n;
      next =
          std::upper_bound(next, hazards.end(), passed - std::log1p(-quantile));
      if (next == hazards.end()) {
        loans.push_back({i, -1, n_paths - placed});
        break;
      }
      const double ended = std::ceil(-std::expm1(passed - *next) * n - offset);
      const std::int64_t until =
          std::clamp(static_cast<std::int64_t>(ended), placed + 1, n_paths);
      const std::vector<int>& donors =
          endings.survivors[next - hazards.begin()];
      loans.push_back(
          {i, donors[loans.size() % donors.size()], until - placed});
      placed = until;
    }
  }
  return loans;
}

}  // namespace ergodic
