#include "core/monitor/tilted_process.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace ergodic {
namespace {

// Any positive tilts give a fair bet. These limits rule out overflow.
constexpr double kLeastChance = 1e-100;
constexpr double kMostTilt = 1e50;

// The log of the mean of the numbers whose `logs` are given.
double log_mean(const std::vector<double>& logs) {
  const double top = *std::max_element(logs.begin(), logs.end());
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - top);
  return top + std::log(sum / static_cast<double>(logs.size()));
}

}  // namespace

std::size_t TiltedRows::size(int n_rows, int n_states) {
  return RowEvidence::size(n_rows) + std::size_t{2} * n_rows * n_states;
}

TiltedRows::TiltedRows(int n_rows, int n_states, double* memory)
    : RowEvidence(n_rows, memory),
      n_states_(n_states),
      n_cells_(n_states_ * n_rows),
      observed_(memory + RowEvidence::size(n_rows)) {}

void TiltedRows::reset() {
  RowEvidence::reset();
  std::fill_n(observed_, 2 * n_cells_, 0.0);
}

void TiltedRows::observe_dated(int row, const ContextMove& move) {
  const SparseRows& rows = *move.rows;
  double* const observed = observed_ + n_states_ * row;
  double* const expected = observed + n_cells_;
  Factors logs{};
  for (int cell = rows.begin(move.context); cell < rows.end(move.context);
       ++cell) {
    const int to = rows.columns[cell];
    if (to == move.from) continue;
    for (int prior = 0; prior < kPriors; ++prior) {
      const double tilt = (kPriorMass[prior] + observed[to]) /
                          (kPriorMass[prior] + expected[to]);
      logs[prior] += (cell == move.cell ? std::log(tilt) : 0) -
                     (tilt - 1) * rows.values[cell];
    }
    expected[to] += rows.values[cell];
    if (cell == move.cell) ++observed[to];
  }
  const double most = std::log(kMostTilt);
  for (double& value : logs) value = std::exp(std::clamp(value, -most, most));
  multiply(row, logs);
}

void TiltedRows::observe(int row, const ContextMove& move) {
  if (move.dated) {
    observe_dated(row, move);
    return;
  }
  const SparseRows& rows = *move.rows;
  double* const observed = observed_ + n_states_ * row;
  double* const expected = observed + n_cells_;
  const double mass = rows.size(move.context);
  Factors factors{};
  Factors means{};
  for (int cell = rows.begin(move.context); cell < rows.end(move.context);
       ++cell) {
    const int to = rows.columns[cell];
    const double chance = rows.values[cell];
    const double usual_chance =
        std::max((expected[to] + chance) / (moves(row) + 1), kLeastChance);
    for (int prior = 0; prior < kPriors; ++prior) {
      const double weight = mass * kPriorMass[prior] * usual_chance;
      const double tilt = std::min(
          (weight + observed[to]) / (weight + expected[to]), kMostTilt);
      means[prior] += chance * tilt;
      if (cell == move.cell) factors[prior] = tilt;
    }
    expected[to] += chance;
  }
  ++observed[rows.columns[move.cell]];
  for (int prior = 0; prior < kPriors; ++prior) factors[prior] /= means[prior];
  multiply(row, factors);
}

std::size_t TiltedProcess::size(const StrataShape& shape) {
  return TiltedRows::size(shape.states, shape.states) +
         TiltedRows::size(shape.strata * shape.states, shape.states);
}

TiltedProcess::TiltedProcess(const StrataShape& shape, double* memory)
    : shape_(shape),
      pooled_(shape.states, shape.states, memory),
      by_stratum_(shape.strata * shape.states, shape.states,
                  memory + TiltedRows::size(shape.states, shape.states)) {}

void TiltedProcess::reset() {
  pooled_.reset();
  by_stratum_.reset();
}

void TiltedProcess::observe(const ContextMove& move) {
  pooled_.observe(move.from, move);
  by_stratum_.observe(move.stratum * shape_.states + move.from, move);
}

double TiltedProcess::rough_evidence() const {
  return (pooled_.rough_evidence() + by_stratum_.rough_evidence()) / 2;
}

void TiltedProcess::refresh() {
  pooled_.refresh();
  by_stratum_.refresh();
}

double TiltedProcess::log_evidence() const {
  return log_mean({pooled_.log_evidence(), by_stratum_.log_evidence()});
}

double TiltedProcess::log_evidence(int state) const {
  std::vector<double> logs(shape_.strata);
  for (int stratum = 0; stratum < shape_.strata; ++stratum) {
    logs[stratum] = by_stratum_.log_evidence(stratum * shape_.states + state);
  }
  return log_mean({pooled_.log_evidence(state), log_mean(logs)});
}

}  // namespace ergodic
