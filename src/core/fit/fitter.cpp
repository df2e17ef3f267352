#include "core/fit/fitter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ergodic {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// One step changes no parameter by more than this.
constexpr double kLongestStep = 2;
// Visits cannot tell a rate from infinity if it gives this many jumps in a
// typical lag. RateFitter must be able to reach the smaller number.
constexpr double kMostJumps = 1e3;
constexpr double kEnoughJumps = 50;
// Without second derivatives, a closer tolerance would only chase rounding.
constexpr double kLeastTolerance = 1e-8;
// A round of EM gains far less than a step of Newton's method.
constexpr int kRoundsPerIteration = 10;
// The relative step of a difference of gradients.
constexpr double kDifference = 1e-6;
// A rate is zero if going there would gain about this little, or less.
constexpr double kLeastGain = 1e-4;

RatePattern rate_pattern(const Process& process) {
  const SparseRows& cells = process.moves.cells;
  RatePattern pattern{cells.n_rows(), {}, {}, process.all_timed()};
  for (int from = 0; from < cells.n_rows(); ++from) {
    pattern.timed.push_back(process.timed[from] && cells.size(from) == 0);
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      pattern.moves.push_back({from, cells.columns[cell]});
    }
  }
  return pattern;
}

}  // namespace

Fitter::Fitter(Process& process, bool reversible, Execution execution)
    : process_(&process),
      execution_(std::move(execution)),
      likelihood_(process) {
  if (reversible) reversible_.emplace();
  if (process.continuous && process.direct && !process.moves.design) {
    rates_.emplace(rate_pattern(process));
  }
}

void Fitter::evaluate(const Vector& x, bool with_outer, Derivatives& result) {
  process_->set(x);
  likelihood_.evaluate(*panel_, with_outer ? Want::kOuter : Want::kGradient,
                       static_cast<int>(x.size()), result, execution_);
}

std::pair<double, double> Fitter::limits(const Vector& x, int at,
                                         const Derivatives& /*here*/) const {
  return {x[at] - kLongestStep,
          std::max(x[at], std::min(x[at] + kLongestStep, highest_))};
}

double Fitter::total_weight() const {
  double total = 0;
  for (const Unit& unit : panel_->units) {
    total += unit.weight * static_cast<double>(unit.end - unit.begin);
  }
  return total;
}

bool Fitter::find_intervals() {
  const Process& process = *process_;
  const bool all_timed = process.all_timed();
  intervals_.resize(process.moves.n_regimes());
  for (std::vector<Interval>& own : intervals_) own.clear();
  std::vector<double> lags;
  bool whole = true;
  for (const Unit& unit : panel_->units) {
    int from = 0;
    int regime = 0;
    double lag = 0;
    for (std::size_t at = unit.begin; at < unit.end; ++at) {
      const Row& row = panel_->rows[at];
      if (row.sight == Sight::kGap) continue;
      if (row.sight == Sight::kStart) {
        from = row.record;
        continue;
      }
      const int own = intervals_.size() > 1 ? row.regime : 0;
      whole = whole && (lag == 0 || own == regime);
      regime = own;
      lag += row.lag;
      const bool passes = row.sight == Sight::kPass;
      if (passes ? !all_timed : row.record >= process.n_recorded) {
        whole = whole && passes;
        continue;
      }
      const int to = passes ? from : row.record;
      intervals_[regime].push_back({from, to, lag, unit.weight});
      if (lag > 0) lags.push_back(lag);
      from = to;
      lag = 0;
    }
    whole = whole && lag == 0;
  }
  const auto middle =
      lags.begin() + static_cast<std::ptrdiff_t>(lags.size() / 2);
  std::nth_element(lags.begin(), middle, lags.end());
  median_lag_ = lags.empty() ? 1 : *middle;
  if (all_timed) return whole;
  for (int state = 0; state < process.n_true(); ++state) {
    if (process.timed[state] && process.moves.cells.size(state) > 0) {
      return false;
    }
  }
  return whole && !lags.empty() &&
         *std::max_element(lags.begin(), lags.end()) * kEnoughJumps <=
             rates_->most_ticks() * median_lag_;
}

FitStatus Fitter::fit_rates(Vector& theta, const FitSettings& settings) {
  const int size = process_->moves.cells.n_cells();
  FitStatus all{true, 0, 0};
  exact_.gradient.resize(theta.size());
  exact_.ceiling = kInfinity;
  for (std::size_t regime = 0; regime < intervals_.size(); ++regime) {
    const Eigen::Index first = static_cast<Eigen::Index>(regime) * size;
    auto own = theta.segment(first, size);
    rates_->set_data(intervals_[regime]);
    const FitStatus status =
        own.hasNaN()
            ? rates_->fit(settings)
            : rates_->fit(own.unaryExpr([](double x) { return std::exp(x); }),
                          settings);
    own = rates_->rates().unaryExpr([](double x) { return std::log(x); });
    all.converged = all.converged && status.converged;
    all.iterations = std::max(all.iterations, status.iterations);
    all.log_likelihood += status.log_likelihood;
    if (!std::isfinite(status.log_likelihood)) break;
    exact_.gradient.segment(first, size) = rates_->derivatives().gradient;
    exact_.blocks.push_back(rates_->derivatives().information);
    exact_.ceiling = std::min(exact_.ceiling, rates_->ceiling());
  }
  exact_.lag = median_lag_;
  return all;
}

void Fitter::start_crudely(Vector& theta) {
  const int size = process_->moves.cells.n_cells();
  for (std::size_t regime = 0; regime < intervals_.size(); ++regime) {
    auto own = theta.segment(static_cast<Eigen::Index>(regime) * size, size);
    if (!own.hasNaN()) continue;
    rates_->set_data(intervals_[regime]);
    own = rates_->crude_rates().array().log();
  }
}

void Fitter::balance(int regime, Vector& counts, const FitSettings& settings) {
  const SparseRows& cells = process_->moves.cells;
  double* const own =
      &counts[static_cast<Eigen::Index>(regime) * cells.n_cells()];
  SparseRows seen;
  for (int from = 0; from < cells.n_rows(); ++from) {
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      if (own[cell] > 0) seen.add(cells.columns[cell], own[cell]);
    }
    seen.close_row();
  }
  balanced_ = reversible_->fit(seen, settings).converged && balanced_;
  const SparseRows& chain = reversible_->chain();
  for (int from = 0; from < cells.n_rows(); ++from) {
    if (seen.size(from) == 0) continue;
    for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
      const int found = chain.find(from, cells.columns[cell]);
      own[cell] = found < 0 ? 0 : chain.values[found];
    }
  }
}

double Fitter::recount(Vector& theta, const FitSettings& settings) {
  settings.checkpoint();
  process_->set(theta);
  likelihood_.evaluate(*panel_, Want::kCounts, static_cast<int>(theta.size()),
                       here_, execution_);
  if (!std::isfinite(here_.log_likelihood)) return here_.log_likelihood;
  Vector& counts = here_.gradient;
  for (int regime = 0; reversible_ && regime < process_->moves.n_regimes();
       ++regime) {
    balance(regime, counts, settings);
  }
  for (const CellTable* table :
       {&process_->moves, &process_->initial, &process_->emission}) {
    const SparseRows& cells = table->cells;
    for (std::size_t at = 0; at < table->parameters.size();
         at += cells.n_cells()) {
      for (int row = 0; row < cells.n_rows(); ++row) {
        const int* const first =
            table->parameters.data() + at + cells.begin(row);
        const int* const last = first + cells.size(row);
        // A row without data keeps its chances.
        const auto counted = [&](int own) {
          return own >= 0 && counts[own] > 0;
        };
        if (std::none_of(first, last, counted)) continue;
        std::for_each(first, last, [&](int own) {
          if (own >= 0) theta[own] = std::log(counts[own]);
        });
      }
    }
  }
  return here_.log_likelihood;
}

FitStatus Fitter::fit_counts(Vector& theta, const FitSettings& settings) {
  balanced_ = true;
  FitStatus status;
  status.log_likelihood = recount(theta, settings);
  status.converged = balanced_ && std::isfinite(status.log_likelihood);
  if (!likelihood_.filtered() || !status.converged) return status;

  // Square roots of counts can be extrapolated without becoming negative.
  const auto root = [](const Vector& x) -> Vector {
    return x.unaryExpr([](double value) { return std::exp(value / 2); });
  };
  status.converged = false;
  double longest = 4;
  while (!status.converged &&
         status.iterations++ < kRoundsPerIteration * settings.max_iterations) {
    const Vector start = root(theta);
    recount(theta, settings);
    const Vector step = root(theta) - start;
    double value = recount(theta, settings);
    const Vector bend = root(theta) - start - 2 * step;
    const double reach = std::min(step.norm() / bend.norm(), longest);
    if (reach > 1) {
      Vector leap = (start + 2 * reach * step + reach * reach * bend)
                        .unaryExpr([](double x) { return std::log(x * x); });
      const double leapt = recount(leap, settings);
      const bool better = leapt >= value;
      if (better) {
        theta = leap;
        value = leapt;
      }
      longest =
          better ? std::max(longest, 2 * reach) : std::max(reach / 2, 4.0);
    }
    const double noise = 1e-14 * std::abs(value);
    status.converged =
        value - status.log_likelihood <=
        std::max(settings.tolerance, kLeastTolerance) / 10 + noise;
    status.log_likelihood = value;
  }
  return status;
}

FitStatus Fitter::fit(const Panel& panel, Vector& theta,
                      const FitSettings& settings) {
  panel_ = &panel;
  exact_.blocks.clear();
  highest_ = kInfinity;
  const Process& process = *process_;
  FitStatus status;
  if (!process.continuous && !process.moves.design && !process.initial.design) {
    status = fit_counts(theta, settings);
  } else if (rates_ && find_intervals()) {
    status = fit_rates(theta, settings);
  } else {
    if (rates_) {
      start_crudely(theta);
      highest_ = std::log(kMostJumps / median_lag_);
    }
    FitSettings own = settings;
    own.tolerance = std::max(settings.tolerance, kLeastTolerance);
    evaluate(theta, true, here_);
    status.log_likelihood = here_.log_likelihood;
    if (std::isfinite(status.log_likelihood)) {
      status = optimiser_.climb(*this, theta, here_, own);
    }
  }
  process_->set(theta);
  return status;
}

Curvature Fitter::rate_curvature(Vector& theta) {
  if (!exact_.blocks.empty()) return exact_;
  const double usual = 1 / median_lag_;
  const double least = std::log(1e-20 * usual);
  Derivatives there;
  const auto slope = [&](const Vector& logs) -> Vector {
    const Vector floored = logs.cwiseMax(least);
    evaluate(floored, false, there);
    return there.gradient.array() / floored.array().exp();
  };
  Vector gradient = slope(theta);
  const double peak = there.log_likelihood;
  for (Eigen::Index at = 0; at < theta.size(); ++at) {
    const double gain = -gradient[at] * std::exp(theta[at]);
    if (gain < 0 || gain > kLeastGain) continue;
    Vector without = theta;
    without[at] = -kInfinity;
    const Vector own = slope(without);
    if (own[at] < 0 && there.log_likelihood >= peak - kLeastTolerance) {
      theta = without;
      gradient = own;
    }
  }
  Matrix information(theta.size(), theta.size());
  for (Eigen::Index at = 0; at < theta.size(); ++at) {
    const double rate = std::exp(theta[at]);
    const double step = kDifference * (rate > 0 ? rate : usual);
    Vector moved = theta;
    moved[at] = std::log(rate + step);
    information.row(at) = (gradient - slope(moved)) / step;
  }
  return {gradient,
          {(information + information.transpose()) / 2},
          median_lag_,
          std::exp(highest_)};
}

Matrix Fitter::information(const Panel& panel, const Vector& theta) {
  panel_ = &panel;
  Derivatives there;
  const bool logits = !process_->continuous && process_->moves.design;
  evaluate(theta, logits, there);
  if (logits && !likelihood_.filtered()) return there.outer;
  const Vector gradient = there.gradient;
  Matrix information = Matrix::Zero(theta.size(), theta.size());
  for (Eigen::Index at = 0; at < theta.size(); ++at) {
    if (!std::isfinite(theta[at])) continue;
    Vector moved = theta;
    moved[at] += kDifference;
    evaluate(moved, false, there);
    information.row(at) = (gradient - there.gradient) / kDifference;
  }
  return (information + information.transpose()) / 2;
}

}  // namespace ergodic
