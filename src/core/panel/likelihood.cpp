#include "core/panel/likelihood.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

// A long uncertain stretch adds to `outer` once for this many steps.
constexpr std::size_t kStepsPerOuter = 32;
// A task has at least this many rows, and there are at most this many tasks.
constexpr std::size_t kLeastRows = 1 << 13;
constexpr std::size_t kMostTasks = 16;

}  // namespace

ForwardBackward::ForwardBackward(const Process& process)
    : process_(&process),
      filter_(process),
      back_(process.n_true()),
      next_(process.n_true()),
      counts_(std::max({process.moves.cells.n_cells(),
                        process.initial.cells.n_cells(),
                        process.emission.cells.n_cells()})) {}

void ForwardBackward::begin(Want want, int n_parameters, Derivatives& sums) {
  want_ = want;
  sums_ = &sums;
  filtered_ = false;
  filter_.forget_regime();
  if (want == Want::kCounts) hidden_.load(*process_);
  sums.log_likelihood = 0;
  sums.gradient.setZero(n_parameters);
  target_ = sums.gradient.data();
  if (want >= Want::kOuter) {
    sums.outer.setZero(n_parameters, n_parameters);
    score_.setZero(n_parameters);
    target_ = score_.data();
  }
}

void ForwardBackward::split_scores(const std::vector<int>& clusters,
                                   Matrix& scores) {
  clusters_ = &clusters;
  cluster_scores_ = &scores;
}

void ForwardBackward::aim_at(const Row& row) {
  if (clusters_ == nullptr) return;
  target_ = cluster_scores_->row((*clusters_)[row.planned]).data();
}

void ForwardBackward::add_outer() {
  const double share = want_ == Want::kOuter ? 1 / weight_ : 1;
  for (Eigen::Index i = 0; i < score_.size(); ++i) {
    if (score_[i] != 0) sums_->outer.row(i) += share * score_[i] * score_;
  }
  sums_->gradient += score_;
  score_.setZero();
}

void ForwardBackward::score_row(const CellTable& table, int regime, int row,
                                const double* values) {
  const int first = table.cells.begin(row);
  const int last = table.cells.end(row);
  // Raising one chance lowers the others of its row.
  const double total =
      table.chances && want_ != Want::kCounts
          ? std::accumulate(counts_.data() + first, counts_.data() + last, 0.0)
          : 0;
  for (int cell = first; cell < last; ++cell) {
    const double derivative = counts_[cell] - total * values[cell];
    if (derivative != 0) {
      table.add_score(regime, cell, weight_ * derivative, target_);
    }
  }
}

bool ForwardBackward::add_known_step(const Row& row, LogProduct& likelihood) {
  const CellTable& moves = process_->moves;
  const int from = filter_.state();
  const int to = process_->after(from, row.record);
  const int cell = moves.cells.size(from) == process_->n_true()
                       ? moves.cells.begin(from) + to
                       : moves.cells.find(from, to);
  const double* const values = moves.at(row.regime, from, scratch_);
  if (cell < 0 || !(values[cell] > 0)) return false;
  likelihood.multiply(values[cell]);
  filter_.set_state(to);
  if (want_ == Want::kValue || !moves.is_free()) return true;
  aim_at(row);
  if (want_ == Want::kCounts) {
    moves.add_score(row.regime, cell, weight_, target_);
    return true;
  }
  std::fill_n(&counts_[moves.cells.begin(from)], moves.cells.size(from), 0.0);
  counts_[cell] = 1;
  if (want_ == Want::kOuter && moves.design) {
    target_ = sums_->gradient.data();
    score_row(moves, row.regime, from, values);
    target_ = score_.data();
    moves.add_information(row.regime, from, values, weight_, sums_->outer);
    return true;
  }
  score_row(moves, row.regime, from, values);
  if (want_ == Want::kOuter) add_outer();
  return true;
}

void ForwardBackward::push(const Row& row, Act act, int record) {
  filtered_ = true;
  if (want_ == Want::kValue && posterior_ == nullptr) return;
  steps_.push_back({&row, act, record});
  const std::vector<double>& belief = filter_.belief();
  beliefs_.insert(beliefs_.end(), belief.begin(), belief.end());
}

bool ForwardBackward::add_row(const Row& row, LogProduct& likelihood) {
  const Process& process = *process_;
  if (row.sight == Sight::kGap) return true;
  if (row.sight == Sight::kStart) {
    go_back();
    filter_.start(row);
    if (!process.direct) push(row, Act::kStart, -1);
    return true;
  }
  if (row.sight == Sight::kPass) {
    push(row, Act::kMove, -1);
    return filter_.move(row, likelihood);
  }
  if (!process.continuous && process.direct && steps_.empty() &&
      filter_.state() >= 0 && row.record < process.n_recorded) {
    return add_known_step(row, likelihood);
  }
  const bool dated = row.sight == Sight::kEntry;
  const std::vector<double>& evidence = filter_.evidence(row.record);
  push(row, Act::kMove, dated ? -1 : row.record);
  if (!filter_.move(row, likelihood, dated ? nullptr : evidence.data())) {
    return false;
  }
  if (dated) {
    push(row, Act::kJump, row.record);
    if (!filter_.jump(row, likelihood)) return false;
  }
  if (!filter_.see(evidence, likelihood)) return false;
  if (filter_.state() >= 0) go_back();
  return true;
}

void ForwardBackward::back_through_record(const Step& step,
                                          const double* after) {
  const CellTable& emission = process_->emission;
  const std::vector<double>& evidence = filter_.evidence(step.record);
  if (emission.is_free() && want_ != Want::kValue) {
    const double* const values = emission.at(0, scratch_);
    std::fill_n(counts_.begin(), emission.cells.n_cells(), 0.0);
    for (const int cell : filter_.cells_of(step.record)) {
      const int state = filter_.emitter(cell);
      if (after[state] == 0) continue;
      counts_[cell] =
          after[state] * back_[state] * values[cell] / evidence[state];
    }
    for (int state = 0; state < process_->n_true(); ++state) {
      if (after[state] > 0) score_row(emission, 0, state, values);
    }
  }
  for (std::size_t i = 0; i < back_.size(); ++i) back_[i] *= evidence[i];
}

void ForwardBackward::back_through_table(const Step& step,
                                         const double* before) {
  const CellTable& moves = process_->moves;
  const SparseRows& cells = moves.cells;
  const double* const values = filter_.values(step.row->regime);
  const bool jump = step.act == Act::kJump;
  double total = 0;
  for (int from = 0; from < cells.n_rows(); ++from) {
    next_[from] = 0;
    if (before[from] == 0) continue;
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      const int to = cells.columns[cell];
      counts_[cell] =
          jump && !process_->timed[to] ? 0 : values[cell] * back_[to];
      next_[from] += counts_[cell];
    }
    total += before[from] * next_[from];
  }
  const double scale = 1 / total;
  for (int from = 0; from < cells.n_rows(); ++from) {
    back_[from] = next_[from] * scale;
    if (before[from] == 0 || !moves.is_free() || want_ == Want::kValue)
      continue;
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      counts_[cell] *= before[from] * scale;
    }
    score_row(moves, step.row->regime, from, values);
  }
}

// back_ is kept at the scale at which its product with the belief sums to 1.
void ForwardBackward::go_back() {
  if (steps_.empty()) return;
  const Process& process = *process_;
  const std::size_t size = back_.size();
  std::fill(back_.begin(), back_.end(), 1.0);
  const double* after = filter_.belief().data();
  bool repeated = true;
  for (std::size_t at = steps_.size(); at-- > 0;) {
    const Step& step = steps_[at];
    const Row& row = *step.row;
    const double* const before = &beliefs_[at * size];
    aim_at(row);
    if (posterior_ != nullptr &&
        (at + 1 == steps_.size() || steps_[at + 1].row != step.row)) {
      for (std::size_t i = 0; i < size; ++i) {
        (*posterior_)(row.planned, i) = after[i] * back_[i];
      }
    }
    if (step.record >= 0) back_through_record(step, after);
    if (step.act == Act::kStart) {
      const CellTable& initial = process.initial;
      if (initial.is_free() && want_ != Want::kValue) {
        for (int cell = initial.cells.begin(row.record);
             cell < initial.cells.end(row.record); ++cell) {
          const int state = initial.cells.columns[cell];
          counts_[cell] = after[state] * back_[state];
        }
        score_row(initial, row.regime, row.record,
                  initial.at(row.regime, scratch_));
      }
    } else if (step.act == Act::kMove && row.lag == 0) {
      const double total =
          std::inner_product(back_.begin(), back_.end(), before, 0.0);
      for (double& value : back_) value /= total;
    } else if (step.act == Act::kJump || !process.continuous) {
      back_through_table(step, before);
    } else {
      filter_.flow(row).backward(before, back_.data(), row.lag, repeated,
                                 counts_.data());
      repeated = false;
      if (process.moves.is_free() && want_ != Want::kValue) {
        for (int cell = 0; cell < process.moves.cells.n_cells(); ++cell) {
          if (counts_[cell] == 0) continue;
          process.moves.add_score(row.regime, cell, weight_ * counts_[cell],
                                  target_);
        }
      }
    }
    after = before;
    if (want_ == Want::kOuter && at % kStepsPerOuter == 0) add_outer();
  }
  steps_.clear();
  beliefs_.clear();
}

bool ForwardBackward::add_rows(const Panel& panel, const Unit& unit,
                               const Worker& worker, LogProduct& likelihood) {
  if (want_ == Want::kCounts && hidden_.suits(panel, unit)) {
    filtered_ = true;
    return hidden_.add(panel, unit, worker, likelihood, target_);
  }
  for (std::size_t at = unit.begin; at < unit.end; ++at) {
    if (at % kRowsPerLook == 0) worker.checkpoint();
    if (!add_row(panel.rows[at], likelihood)) return false;
  }
  go_back();
  return true;
}

double ForwardBackward::add(const Panel& panel, const Unit& unit,
                            const Worker& worker) {
  weight_ = unit.weight;
  LogProduct likelihood;
  if (!add_rows(panel, unit, worker, likelihood)) {
    steps_.clear();
    beliefs_.clear();
    sums_->log_likelihood = -HUGE_VAL;
    return -HUGE_VAL;
  }
  if (want_ == Want::kUnitOuter) add_outer();
  const double value = likelihood.value();
  sums_->log_likelihood += weight_ * value;
  return value;
}

void Likelihood::evaluate(const Panel& panel, Want want, int n_parameters,
                          Derivatives& result, const Execution& execution) {
  const std::size_t n_units = panel.units.size();
  const std::size_t n_tasks = std::clamp<std::size_t>(
      std::min(panel.rows.size() / kLeastRows, n_units), 1, kMostTasks);
  Execution own = execution;
  own.threads = std::min(execution.threads, static_cast<int>(n_tasks));
  while (static_cast<int>(passes_.size()) < own.threads) {
    passes_.emplace_back(*process_);
  }
  parts_.resize(n_tasks);
  std::atomic<bool> filtered = false;
  parallel_for(n_tasks, own, [&](std::size_t task, const Worker& worker) {
    ForwardBackward& pass = passes_[worker.id];
    // On this thread's stack, so that no cache line is shared while it grows.
    Derivatives sums;
    pass.begin(want, n_parameters, sums);
    for (std::size_t at = task * n_units / n_tasks;
         at < (task + 1) * n_units / n_tasks; ++at) {
      const Unit& unit = panel.units[at];
      if (unit.weight > 0 && pass.add(panel, unit, worker) == -HUGE_VAL) break;
    }
    if (pass.filtered()) filtered = true;
    parts_[task] = std::move(sums);
  });
  filtered_ = filtered;
  result.log_likelihood = parts_[0].log_likelihood;
  result.gradient.swap(parts_[0].gradient);
  if (want >= Want::kOuter) result.outer.swap(parts_[0].outer);
  for (std::size_t task = 1; task < n_tasks; ++task) {
    result.log_likelihood += parts_[task].log_likelihood;
    result.gradient += parts_[task].gradient;
    if (want >= Want::kOuter) result.outer += parts_[task].outer;
  }
  if (std::isnan(result.log_likelihood)) result.log_likelihood = -HUGE_VAL;
}

}  // namespace ergodic
