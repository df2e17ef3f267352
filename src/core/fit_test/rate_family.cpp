#include "core/fit_test/rate_family.h"

#include <algorithm>
#include <cmath>

#include "core/fit_test/residual_table.h"

namespace ergodic {
namespace {

// A smaller entry of P(t) has too few right digits to divide by.
constexpr double kLeastChance = 1e-12;
// The planned moves between two looks for an interrupt.
constexpr int kMovesPerLook = 256;

Matrix generator(const RatePattern& pattern, const Vector& rates) {
  Matrix result = Matrix::Zero(pattern.n_states, pattern.n_states);
  for (int r = 0; r < pattern.n_rates(); ++r) {
    const auto [from, to] = pattern.moves[r];
    result(from, to) = rates[r];
    result(from, from) -= rates[r];
  }
  return result;
}

// By group and state, the rates of its jumps. A state with none stays put.
SparseRows jump_rows(const FittedRates& fit) {
  SparseRows rows;
  for (const Vector& rates : fit.groups) {
    const Matrix own = generator(fit.pattern, rates);
    for (int from = 0; from < own.rows(); ++from) {
      for (int to = 0; to < own.cols(); ++to) {
        if (own(from, to) > 0) rows.add(to, own(from, to) / -own(from, from));
      }
      if (own(from, from) == 0) rows.add(from, 1);
      rows.close_row();
    }
  }
  return rows;
}

}  // namespace

RateFamily::RateFamily(const FittedRates& fit, const Plan& plan)
    : fit_(&fit),
      plan_(&plan),
      moves_(all_moves(fit.pattern.n_states, fit.pattern.n_states)),
      jumps_(jump_rows(fit)),
      refitter_(fit),
      members_(fit.groups.size()) {
  for (const Vector& rates : fit.groups) {
    const Matrix own = generator(fit.pattern, rates);
    for (int i = 0; i < own.rows(); ++i) leaving_.push_back(-own(i, i));
  }
  powers_[0] = Matrix::Identity(fit.pattern.n_states, fit.pattern.n_states);
}

int RateFamily::follow(int planned, int state, Stream& stream,
                       Sample& sample) const {
  const RatePattern& pattern = fit_->pattern;
  const PlannedMove& move = plan_->moves[planned];
  // The last record, and the time since the move began.
  int from = state;
  double recorded = 0;
  double now = 0;
  for (;;) {
    const int row = move.group * pattern.n_states + state;
    if (leaving_[row] <= 0) break;
    now -= std::log(stream.uniform()) / leaving_[row];
    if (now >= move.lag) break;
    state = jumps_.draw(row, stream).to;
    if (pattern.all_timed || pattern.is_timed(state)) {
      sample.push_back(
          {planned, from, state, move.time + recorded, now - recorded});
      if (plan_->stop[state] == 1) return state;
      from = state;
      recorded = now;
    }
  }
  sample.push_back(
      {planned, from, state, move.time + recorded, move.lag - recorded});
  return state;
}

void RateFamily::simulate(Stream& stream, Sample& sample,
                          const Worker& worker) const {
  sample.clear();
  for (const PlannedUnit& unit : plan_->units) {
    int state = unit.start;
    for (int at = unit.begin; at < unit.end; ++at) {
      if ((at + 1) % kMovesPerLook == 0) worker.checkpoint();
      state = follow(at, state, stream, sample);
      if (plan_->stops_at(state, stream)) break;
    }
  }
}

Forecast RateFamily::forecast_visit(const Observation& seen, double* expected) {
  const RatePattern& pattern = fit_->pattern;
  const int n_states = pattern.n_states;
  const std::vector<double>& row = refitter_.row(seen.from, seen.lag);
  const bool dated = pattern.is_timed(seen.to);
  double lasting = 0;
  double exiting = 0;
  for (int to = 0; to < n_states; ++to) {
    (pattern.is_timed(to) ? exiting : lasting) += row[to];
  }
  lasting = std::max(lasting, kLeastChance);
  // Several kinds of exit share the hazard as they share the chance.
  const double hazard =
      exiting > 0 ? std::log1p(exiting / lasting) / exiting : 0;
  const double visit = dated ? 0 : 1 / lasting;
  for (int to = 0; to < n_states; ++to) {
    expected[to] = row[to] * (pattern.is_timed(to) ? hazard : visit);
  }

  // The derivatives of P(t) in t are P(t) Q^k. A dated exit's likelihood is the
  // first of them, times the speed.
  const auto derivative = [&](int k) {
    return Vector::Map(row.data(), n_states)
        .dot(powers_[dated ? k + 1 : k].col(seen.to));
  };
  Forecast forecast{expected, moves_.begin(seen.from) + seen.to, 0, 0, dated};
  const double likelihood = derivative(0);
  if (likelihood * (dated ? seen.lag : 1) > kLeastChance) {
    const double slope = seen.lag * derivative(1) / likelihood;
    const double bend = seen.lag * seen.lag * derivative(2) / likelihood;
    forecast.score = slope + (dated ? 1 : 0);
    forecast.information = slope * slope - slope - bend;
  }
  return forecast;
}

Forecast RateFamily::forecast_dated(const Observation& seen,
                                    double* expected) const {
  const Matrix& rates = powers_[1];
  for (int to = 0; to < rates.cols(); ++to) {
    expected[to] = to == seen.from ? 0 : seen.lag * rates(seen.from, to);
  }
  const double hazard = -seen.lag * rates(seen.from, seen.from);
  const bool jumps = seen.to != seen.from;
  return {expected, jumps ? moves_.begin(seen.from) + seen.to : -1,
          (jumps ? 1 : 0) - hazard, hazard, jumps};
}

bool RateFamily::refit(const Sample& sample, std::vector<Forecast>& forecasts,
                       const Worker& worker) {
  const RatePattern& pattern = fit_->pattern;
  for (std::vector<std::size_t>& members : members_) members.clear();
  for (std::size_t i = 0; i < sample.size(); ++i) {
    members_[plan_->moves[sample[i].planned].group].push_back(i);
  }
  forecasts.resize(sample.size());
  expected_.resize(sample.size() * pattern.n_states);
  bool converged = true;
  for (int group = 0; group < static_cast<int>(members_.size()); ++group) {
    if (members_[group].empty()) continue;
    intervals_.clear();
    for (const std::size_t i : members_[group]) {
      const Observation& seen = sample[i];
      intervals_.push_back({seen.from, seen.to, seen.lag, seen.weight});
    }
    converged = refitter_.refit(group, intervals_, worker) && converged;
    powers_[1] = generator(pattern, refitter_.rates());
    powers_[2] = powers_[1].lazyProduct(powers_[1]);
    powers_[3] = powers_[2].lazyProduct(powers_[1]);
    for (const std::size_t i : members_[group]) {
      double* const expected = &expected_[i * pattern.n_states];
      forecasts[i] = pattern.all_timed ? forecast_dated(sample[i], expected)
                                       : forecast_visit(sample[i], expected);
    }
  }
  return converged;
}

}  // namespace ergodic
