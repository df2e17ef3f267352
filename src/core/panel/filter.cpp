#include "core/panel/filter.h"

#include <algorithm>

namespace ergodic {

Filter::Filter(const Process& process)
    : process_(&process),
      flow_(process),
      cells_(process.records.n_rows()),
      belief_(process.n_true()),
      next_(process.n_true()),
      evidence_(process.n_true()) {
  const SparseRows& emission = process.emission.cells;
  for (int state = 0; state < emission.n_rows(); ++state) {
    for (int cell = emission.begin(state); cell < emission.end(state); ++cell) {
      emitters_.push_back(state);
      cells_[emission.columns[cell]].push_back(cell);
    }
  }
  const SparseRows& records = process.records;
  for (int set = process.n_recorded; set < records.n_rows(); ++set) {
    for (int at = records.begin(set); at < records.end(set); ++at) {
      const std::vector<int>& own = cells_[records.columns[at]];
      cells_[set].insert(cells_[set].end(), own.begin(), own.end());
    }
  }
}

const std::vector<double>& Filter::belief() {
  if (!spread_) {
    std::fill(belief_.begin(), belief_.end(), 0.0);
    belief_[state_] = 1;
    spread_ = true;
  }
  return belief_;
}

void Filter::start(const Row& row) {
  const SparseRows& cells = process_->initial.cells;
  if (cells.size(row.record) == 1) {
    set_state(cells.columns[cells.begin(row.record)]);
    return;
  }
  const double* const chances =
      process_->initial.at(row.regime, other_scratch_);
  std::fill(belief_.begin(), belief_.end(), 0.0);
  for (int cell = cells.begin(row.record); cell < cells.end(row.record);
       ++cell) {
    belief_[cells.columns[cell]] = chances[cell];
  }
  state_ = -1;
  spread_ = true;
}

Flow& Filter::flow(const Row& row) {
  const bool current = row.regime == regime_ && row.regime == flow_regime_ &&
                       row.watched == flow_watched_;
  if (!current) flow_.load(values(row.regime), row.watched);
  flow_regime_ = row.regime;
  flow_watched_ = row.watched;
  return flow_;
}

void Filter::multiply(int regime, bool timed_only) {
  const SparseRows& cells = process_->moves.cells;
  const double* const own = values(regime);
  belief();
  std::fill(next_.begin(), next_.end(), 0.0);
  for (int from = 0; from < cells.n_rows(); ++from) {
    const double chance = belief_[from];
    if (chance == 0) continue;
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      const int to = cells.columns[cell];
      if (!timed_only || process_->timed[to]) next_[to] += chance * own[cell];
    }
  }
  belief_.swap(next_);
}

bool Filter::normalise(LogProduct& likelihood) {
  double total = 0;
  int possible = 0;
  int last = -1;
  for (int i = 0; i < static_cast<int>(belief_.size()); ++i) {
    total += belief_[i];
    if (belief_[i] > 0) {
      ++possible;
      last = i;
    }
  }
  state_ = possible == 1 ? last : -1;
  // The inverse of a smaller total would overflow.
  if (!(total > 1e-300 && std::isfinite(total))) return false;
  const double scale = 1 / total;
  for (double& chance : belief_) chance *= scale;
  likelihood.multiply(total);
  return true;
}

bool Filter::move(const Row& row, LogProduct& likelihood,
                  const double* wanted) {
  if (row.lag == 0) return true;
  if (process_->continuous) {
    belief();
    likelihood.add_log(flow(row).forward(belief_.data(), row.lag, wanted));
  } else {
    multiply(row.regime, false);
  }
  return normalise(likelihood);
}

bool Filter::jump(const Row& row, LogProduct& likelihood) {
  multiply(row.regime, true);
  return normalise(likelihood);
}

const std::vector<double>& Filter::evidence(int record) {
  const double* const chances = process_->emission.at(0, other_scratch_);
  std::fill(evidence_.begin(), evidence_.end(), 0.0);
  for (const int cell : cells_[record]) {
    evidence_[emitters_[cell]] += chances[cell];
  }
  return evidence_;
}

bool Filter::see(const std::vector<double>& evidence, LogProduct& likelihood) {
  belief();
  for (std::size_t i = 0; i < belief_.size(); ++i) belief_[i] *= evidence[i];
  return normalise(likelihood);
}

void Filter::recover(const std::vector<double>& evidence) {
  LogProduct unused;
  belief_ = evidence;
  spread_ = true;
  if (!normalise(unused)) set_state(0);
}

}  // namespace ergodic
