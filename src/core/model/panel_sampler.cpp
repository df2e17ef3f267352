#include "core/model/panel_sampler.h"

#include <utility>

namespace ergodic {
namespace {

void arrive(int state, std::int64_t n, Crowd& crowd) {
  if (crowd.arriving[state] == 0) crowd.occupied.push_back(state);
  crowd.arriving[state] += n;
}

}  // namespace

PanelSampler::PanelSampler(const SparseRows& chain, const RowSampler& rows,
                           double correlation)
    : chain_(chain), rows_(rows) {
  if (correlation > 0) shock_.emplace(chain, correlation);
}

void PanelSampler::run(const Cohort& panel, std::uint64_t shock_key,
                       Stream& stream, CellCounts& counts, Crowd& crowd,
                       const Worker& worker) const {
  crowd.arriving.resize(chain_.n_states());
  crowd.row_counts.resize(chain_.n_cells());
  std::int64_t seen_left = 0;
  for (std::size_t i = 0; i < panel.runs.size(); i += 2) {
    seen_left += panel.runs[i];
  }
  auto entry = panel.entries.begin();
  std::int64_t time = 0;
  for (std::size_t i = 0; i < panel.runs.size(); ++i) {
    const std::int64_t seen = i % 2 == 0 ? 1 : 0;
    for (const std::int64_t stop = time + panel.runs[i]; time < stop; ++time) {
      for (; entry != panel.entries.end() && entry->time == time; ++entry) {
        arrive(entry->state, entry->n_paths, crowd);
      }
      if (crowd.occupied.empty() && entry == panel.entries.end()) return;
      if (time % 256 == 255) worker.checkpoint();

      crowd.standing.clear();
      for (const int state : crowd.occupied) {
        crowd.standing.push_back(
            {time, state, std::exchange(crowd.arriving[state], 0)});
      }
      crowd.occupied.clear();
      const double shock =
          shock_ ? Stream(shock_key, panel.first + time).normal() : 0;
      for (const Cohort::Entry& at : crowd.standing) {
        if (chain_.is_absorbing(at.state)) {
          counts[chain_.begin(at.state)] += at.n_paths * seen_left;
        } else {
          move(at.state, at.n_paths, shock, seen, stream, counts, crowd);
        }
      }
      seen_left -= seen;
    }
  }
  for (const int state : crowd.occupied) crowd.arriving[state] = 0;
  crowd.occupied.clear();
}

void PanelSampler::move(int state, std::int64_t n, double shock,
                        std::int64_t seen, Stream& stream, CellCounts& counts,
                        Crowd& crowd) const {
  if (shock_) {
    shock_->draw_many(state, n, shock, stream, crowd.row_counts.data());
  } else if (n >= chain_.size(state)) {
    rows_.draw_many(state, n, stream, crowd.row_counts.data());
  } else {
    // Too few paths to be worth a pass over the row.
    for (; n > 0; --n) {
      const RowSampler::Move drawn = rows_.draw(state, stream);
      counts[drawn.cell] += seen;
      arrive(drawn.to, 1, crowd);
    }
    return;
  }
  for (int cell = chain_.begin(state); cell < chain_.end(state); ++cell) {
    const std::int64_t moved = std::exchange(crowd.row_counts[cell], 0);
    if (moved == 0) continue;
    counts[cell] += seen * moved;
    arrive(chain_.columns[cell], moved, crowd);
  }
}

}  // namespace ergodic
