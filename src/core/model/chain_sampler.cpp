#include "core/model/chain_sampler.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace ergodic {
namespace {

std::int64_t steps_of(const PathGroup& group) {
  return std::accumulate(group.runs.begin(), group.runs.end(), std::int64_t{0});
}

double longest_run(const Design& design) {
  std::int64_t longest = 0;
  for (const PathGroup& group : design.groups) {
    for (const std::int64_t run : group.runs) longest = std::max(longest, run);
  }
  return static_cast<double>(longest);
}

}  // namespace

ChainSampler::ChainSampler(const SparseRows& chain, const Design& design)
    : chain_(chain),
      rows_(chain),
      path_sampler_(chain, rows_, longest_run(design)),
      panel_sampler_(chain, rows_, design.correlation) {
  // Groups can share a panel if, aligned at their ends, they differ only in the
  // length of their first run. Under a shock they must also end in one period.
  const bool shocked = design.correlation > 0;
  std::map<std::vector<std::int64_t>, std::vector<PathGroup>> alike;
  for (const PathGroup& group : design.groups) {
    if (group.n_paths == 0 || steps_of(group) == 0) continue;
    std::vector<std::int64_t> key = group.runs;
    key[0] = shocked ? group.first + steps_of(group) : 0;
    alike[key].push_back(group);
  }
  for (auto& entry : alike) add_groups(std::move(entry.second), shocked);
}

double ChainSampler::path_cost(const PathGroup& group) const {
  double cost = 0;
  for (const std::int64_t run : group.runs) {
    cost += 5 + path_sampler_.cost(group.start, static_cast<double>(run));
  }
  return cost * static_cast<double>(group.n_paths);
}

void ChainSampler::add_groups(std::vector<PathGroup> groups, bool shocked) {
  std::stable_sort(groups.begin(), groups.end(),
                   [](const PathGroup& a, const PathGroup& b) {
                     return a.runs[0] < b.runs[0];
                   });
  // The `in_panel` shortest groups form the panel. Costs are kept as savings
  // over drawing every path alone.
  const double step_ceiling =
      RowSampler::kBinomialCost * 1.0 * chain_.n_cells();
  std::size_t in_panel = 0;
  double alone = 0;
  double moves = 0;
  double best_saving = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const double steps = static_cast<double>(steps_of(groups[i]));
    alone += path_cost(groups[i]);
    moves += steps * static_cast<double>(groups[i].n_paths);
    const double saving =
        alone - 10 * steps - std::min(2 * moves, steps * step_ceiling);
    if (shocked || saving > best_saving) {
      best_saving = saving;
      in_panel = i + 1;
    }
  }
  cost_ += alone - best_saving;
  paths_.insert(paths_.end(),
                groups.begin() + static_cast<std::ptrdiff_t>(in_panel),
                groups.end());
  if (in_panel == 0) return;

  const PathGroup& longest = groups[in_panel - 1];
  Cohort panel{{}, longest.runs, longest.first};
  for (std::size_t i = in_panel; i-- > 0;) {
    panel.entries.push_back({longest.runs[0] - groups[i].runs[0],
                             groups[i].start, groups[i].n_paths});
  }
  panels_.push_back(std::move(panel));
}

void ChainSampler::draw(Stream& stream, CellCounts& counts, Scratch& scratch,
                        const Worker& worker) const {
  counts.assign(chain_.n_cells(), 0);
  const std::uint64_t shock_key = stream.bits();
  for (const Cohort& panel : panels_) {
    panel_sampler_.run(panel, shock_key, stream, counts, scratch.crowd, worker);
  }
  scratch.hidden.clear();
  std::int64_t drawn = 0;
  for (const PathGroup& group : paths_) {
    if (group.runs.size() > 1) scratch.hidden.resize(counts.size());
    for (std::int64_t path = 0; path < group.n_paths; ++path) {
      int state = group.start;
      for (std::size_t i = 0; i < group.runs.size(); ++i) {
        if (++drawn % 256 == 0) worker.checkpoint();
        state = path_sampler_.advance(state, group.runs[i], stream,
                                      i % 2 == 0 ? counts : scratch.hidden,
                                      scratch.stacks, worker);
      }
    }
  }
}

}  // namespace ergodic
