#include "core/rearrange/endings.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ergodic {
namespace {

// A path from its first observed state to its last.
struct Record {
  const int* codes;
  int length;
  int path;
  // The missing states before it.
  int offset;
};

// The records of those `paths` that span two times or more.
std::vector<Record> find_records(const CodedPaths& paths) {
  std::vector<Record> records;
  const int* first = paths.codes.data();
  for (std::size_t path = 0; path < paths.lengths.size(); ++path) {
    int begin = 0;
    int end = paths.lengths[path];
    while (begin < end && first[begin] < 0) ++begin;
    while (begin < end && first[end - 1] < 0) --end;
    if (end - begin > 1) {
      records.push_back(
          {first + begin, end - begin, static_cast<int>(path), begin});
    }
    first += paths.lengths[path];
  }
  return records;
}

// For each state, the breaks in it beyond those expected, and their variance.
class BreakCounter {
 public:
  explicit BreakCounter(int n_states)
      : excess_(n_states), variance_(n_states), here_(n_states) {}

  // Adds one path to those that are being compared.
  void add(int state, bool breaks) {
    if (here_[state].paths++ == 0) used_.push_back(state);
    ++all_.paths;
    if (!breaks) return;
    ++here_[state].breaks;
    ++all_.breaks;
  }

  // Ends a comparison. Given the totals, a state's breaks are hypergeometric.
  void compare() {
    for (const int state : used_) {
      const double share = here_[state].paths / all_.paths;
      excess_[state] += here_[state].breaks - share * all_.breaks;
      variance_[state] += share * (1 - share) * all_.breaks *
                          (all_.paths - all_.breaks) /
                          std::max(all_.paths - 1, 1.0);
      here_[state] = {};
    }
    used_.clear();
    all_ = {};
  }

  // The state with the least likely excess, if that is under `risk` after
  // allowing for all the states. Bennett's bound holds for rare states too,
  // where a normal tail would raise false alarms.
  std::optional<int> worst(double risk) const {
    const auto is_varied = [](double variance) { return variance > 0; };
    const double n_compared = static_cast<double>(
        std::count_if(variance_.begin(), variance_.end(), is_varied));
    double highest = std::log(n_compared / risk);
    std::optional<int> found;
    for (std::size_t state = 0; state < excess_.size(); ++state) {
      if (excess_[state] <= 0 || !is_varied(variance_[state])) continue;
      const double ratio = excess_[state] / variance_[state];
      const double surprise =
          variance_[state] * ((1 + ratio) * std::log1p(ratio) - ratio);
      if (surprise > highest) {
        highest = surprise;
        found = static_cast<int>(state);
      }
    }
    return found;
  }

 private:
  struct Seen {
    double paths = 0;
    double breaks = 0;
  };

  std::vector<double> excess_;
  std::vector<double> variance_;
  std::vector<Seen> here_;
  Seen all_;
  std::vector<int> used_;
};

}  // namespace

std::vector<bool> find_exits(const CodedPaths& paths) {
  std::vector<bool> exits(paths.n_states, true);
  for (const Record& record : find_records(paths)) {
    int last = record.codes[0];
    for (int step = 1; step < record.length; ++step) {
      const int state = record.codes[step];
      if (state < 0 || state == last) continue;
      exits[last] = false;
      last = state;
    }
  }
  return exits;
}

bool is_followed_evenly(const CodedPaths& paths, const std::vector<int>& groups,
                        const std::vector<double>& first) {
  const std::vector<Record> records = find_records(paths);
  if (records.empty()) return true;
  const auto end = [&](const Record& record) {
    return first[record.path] + record.offset + record.length;
  };
  const int n_groups = 1 + *std::max_element(groups.begin(), groups.end());
  std::vector<int> longest(n_groups);
  std::vector<double> latest(n_groups, std::numeric_limits<double>::lowest());
  for (const Record& record : records) {
    const int group = groups[record.path];
    longest[group] = std::max(longest[group], record.length);
    latest[group] = std::max(latest[group], end(record));
  }
  return std::all_of(records.begin(), records.end(), [&](const Record& record) {
    const int group = groups[record.path];
    return record.length == longest[group] || end(record) == latest[group];
  });
}

std::optional<int> breaking_state(const CodedPaths& paths,
                                  const std::vector<int>& groups,
                                  const std::vector<bool>& ignored,
                                  double risk) {
  std::vector<Record> records = find_records(paths);
  const auto peers = [&](const Record& record) {
    return std::make_pair(groups[record.path], record.codes[0]);
  };
  // Longest first, so that the paths still recorded at a step come together.
  std::sort(records.begin(), records.end(),
            [&](const Record& a, const Record& b) {
              return std::make_pair(peers(a), b.length) <
                     std::make_pair(peers(b), a.length);
            });
  BreakCounter counter(paths.n_states);
  for (auto first = records.begin(); first != records.end();) {
    const auto last = std::find_if(
        first, records.end(),
        [&](const Record& record) { return peers(record) != peers(*first); });
    for (int step = 1; last - first > 1 && step < first[1].length; ++step) {
      for (auto at = first; at != last && step < at->length; ++at) {
        const int state = at->codes[step];
        if (state < 0 || ignored[state]) continue;
        counter.add(state, step + 1 == at->length || at->codes[step + 1] < 0);
      }
      counter.compare();
    }
    first = last;
  }
  return counter.worst(risk);
}

}  // namespace ergodic
