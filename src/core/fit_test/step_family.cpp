#include "core/fit_test/step_family.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/fit_test/residual_table.h"

namespace ergodic {
namespace {

// The steps between two looks for an interrupt.
constexpr int kStepsPerLook = 1 << 16;

// The moves that `model` can make from each history, in any of its regimes.
SparseRows pooled_moves(const Model& model) {
  const SparseRows& rows = model.rows();
  SparseRows moves;
  std::vector<int> targets;
  for (int history = 0; history < model.n_histories(); ++history) {
    targets.clear();
    for (int regime = 0; regime < model.n_regimes(); ++regime) {
      const int context = model.context(regime, history);
      targets.insert(targets.end(), rows.columns.begin() + rows.begin(context),
                     rows.columns.begin() + rows.end(context));
    }
    std::sort(targets.begin(), targets.end());
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    for (const int to : targets) moves.add(to, 1);
    moves.close_row();
  }
  return moves;
}

}  // namespace

StepFamily::StepFamily(const Model& fit, const Plan& plan, bool reversible,
                       const FittedRates* rates)
    : fit_(&fit),
      plan_(&plan),
      sampler_(fit.rows()),
      moves_(rates != nullptr ? all_moves(fit.n_states(), fit.n_states())
                              : pooled_moves(fit)),
      fitted_(first_of(fit.n_regimes())),
      drawn_(fit.rows().n_cells()) {
  if (reversible) reversible_.emplace();
  if (rates != nullptr) rates_.emplace(*rates);
  const SparseRows& rows = fit.rows();
  for (int history = 0; history < fit.n_histories(); ++history) {
    stays_.push_back(moves_.find(history, fit.state_of(history)));
    for (int group = 0; group < fit.n_regimes(); ++group) {
      const int context = fit.context(group, history);
      for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
        fitted_[first_of(group) + moves_.find(history, rows.columns[cell])] =
            rows.values[cell];
      }
    }
  }
}

void StepFamily::simulate_cohort(const PlannedUnit& unit, Stream& stream,
                                 Sample& sample) {
  const SparseRows& rows = fit_->rows();
  const PlannedMove& move = plan_->moves[unit.begin];
  const int context = fit_->context(move.group, unit.start);
  sampler_.draw_many(context, unit.n, stream, drawn_.data());
  for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
    if (drawn_[cell] == 0) continue;
    sample.push_back({unit.begin, unit.start, rows.columns[cell], move.time,
                      move.lag, static_cast<double>(drawn_[cell])});
    drawn_[cell] = 0;
  }
}

void StepFamily::simulate(Stream& stream, Sample& sample,
                          const Worker& worker) {
  sample.clear();
  for (const PlannedUnit& unit : plan_->units) {
    if (unit.n > 1) {
      simulate_cohort(unit, stream, sample);
      continue;
    }
    int history = unit.start;
    for (int at = unit.begin; at < unit.end; ++at) {
      const PlannedMove& move = plan_->moves[at];
      const int to =
          sampler_.draw(fit_->context(move.group, history), stream).to;
      if (move.seen) sample.push_back({at, history, to, move.time, move.lag});
      if (plan_->stops_at(to, stream)) break;
      history = fit_->after(history, to);
      if ((at + 1) % kStepsPerLook == 0) worker.checkpoint();
    }
  }
}

void StepFamily::refit_shares(int group) {
  const double* const counts = &counts_[first_of(group)];
  for (int from = 0; from < moves_.n_rows(); ++from) {
    const double total = std::accumulate(counts + moves_.begin(from),
                                         counts + moves_.end(from), 0.0);
    if (total == 0) continue;
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      chances_[first_of(group) + cell] = counts[cell] / total;
    }
  }
}

bool StepFamily::refit_reversible(int group, const Worker& worker) {
  SparseRows counts;
  for (int from = 0; from < moves_.n_rows(); ++from) {
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      const double n = counts_[first_of(group) + cell];
      if (n > 0) counts.add(moves_.columns[cell], n);
    }
    counts.close_row();
  }
  const bool converged =
      reversible_->fit(counts, refit_settings(worker)).converged;
  const SparseRows& chain = reversible_->chain();
  for (int from = 0; from < moves_.n_rows(); ++from) {
    if (counts.size(from) == 0) continue;
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      const int own = chain.find(from, moves_.columns[cell]);
      chances_[first_of(group) + cell] = own < 0 ? 0 : chain.values[own];
    }
  }
  return converged;
}

bool StepFamily::refit_rates(int group, const Worker& worker) {
  const double lag = plan_->moves[0].lag;
  std::vector<Interval> intervals;
  for (int from = 0; from < moves_.n_rows(); ++from) {
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      const double n = counts_[first_of(group) + cell];
      if (n > 0) intervals.push_back({from, moves_.columns[cell], lag, n});
    }
  }
  if (intervals.empty()) return true;
  const bool converged = rates_->refit(group, intervals, worker);
  for (int from = 0; from < moves_.n_rows(); ++from) {
    const std::vector<double>& row = rates_->row(from, lag);
    std::copy(row.begin(), row.end(),
              &chances_[first_of(group) + moves_.begin(from)]);
  }
  return converged;
}

bool StepFamily::refit(const Sample& sample, std::vector<Forecast>& forecasts,
                       const Worker& worker) {
  counts_.assign(fitted_.size(), 0);
  chances_ = fitted_;
  forecasts.resize(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Observation& seen = sample[i];
    const int cell = moves_.find(seen.from, seen.to);
    if (cell < 0) {
      throw std::invalid_argument("The fit rules out a move of its own data.");
    }
    forecasts[i].cell = cell;
    counts_[first_of(plan_->moves[seen.planned].group) + cell] += seen.weight;
  }
  bool converged = true;
  for (int group = 0; group < fit_->n_regimes(); ++group) {
    if (rates_) {
      converged = refit_rates(group, worker) && converged;
    } else if (reversible_) {
      converged = refit_reversible(group, worker) && converged;
    } else {
      refit_shares(group);
    }
  }
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Observation& seen = sample[i];
    const double* const own = chances(plan_->moves[seen.planned].group);
    const int stay_cell = stays_[seen.from];
    const double stay = stay_cell < 0 ? 0 : own[stay_cell];
    Forecast& forecast = forecasts[i];
    forecast.expected = own + moves_.begin(seen.from);
    forecast.score = stay - (forecast.cell == stay_cell ? 1 : 0);
    forecast.information = stay * (1 - stay);
  }
  return converged;
}

}  // namespace ergodic
