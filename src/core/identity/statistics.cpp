#include "core/identity/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ergodic {
namespace {

// The share of uniform noise against which the noise score is most powerful.
constexpr double kNoiseShare = 0.02;
// Below this, rounding has swamped the variance of a row's statistic: the row
// is a certain move but for 1e-13, and only its cells are scored.
constexpr double kLeastRowVariance = 1e-9;
constexpr int kTabled = 4096;

const std::vector<double>& x_log_x() {
  static const std::vector<double> table = [] {
    std::vector<double> values(kTabled, 0.0);
    for (int x = 1; x < kTabled; ++x) values[x] = x * std::log(x);
    return values;
  }();
  return table;
}

// x ln(x / e), for f = x - e. It keeps its digits when x is huge.
inline double log_ratio(double x, double e, double f) {
  if (x == 0) return 0;
  if (x < kTabled) return x * std::log(x / e);
  const double v = f / (x + e);
  if (std::abs(v) > 0.04) return x * std::log(x / e);
  // The series of 2 atanh(v).
  const double s = v * v;
  return x * v *
         (2 + s * (2.0 / 3 + s * (2.0 / 5 + s * (2.0 / 7 + s * (2.0 / 9)))));
}

// Minus the log tail of z, as a gamma distribution of that skewness would have
// it.
double skew_corrected(double z, double skewness) {
  if (z <= 0) return 0;
  const double y = skewness * z / 2;
  return y < 1e-4 ? z * z / 2 : 4 * (y - std::log1p(y)) / (skewness * skewness);
}

}  // namespace

struct Statistics::Sums {
  // A sum of centred terms, and its variance.
  struct Score {
    double sum = 0;
    double variance = 0;

    void add(double term, double term_variance) {
      sum += term;
      variance += term_variance;
    }
    double standardised() const {
      return variance > 0 ? sum / std::sqrt(variance) : 0;
    }
  };

  Score diagonal;
  Score surprise;
  Score noise;
  Score drift;
};

Statistics::Statistics(const Model& reference)
    : model_(reference), reference_(reference.rows()) {
  cells_.reserve(reference_.n_cells());
  for (int context = 0; context < reference.n_contexts(); ++context)
    add_row(context);
}

void Statistics::add_row(int context) {
  const int state = model_.state_of(context);
  const double* const row = &reference_.values[reference_.begin(context)];
  const int size = reference_.size(context);
  const int top = static_cast<int>(std::max_element(row, row + size) - row);
  const double others = std::accumulate(row, row + top, 0.0) +
                        std::accumulate(row + top + 1, row + size, 0.0);

  const auto direction = [&](int j) {
    const int to = reference_.columns[reference_.begin(context) + j];
    return static_cast<double>(std::clamp(to - state, -1, 1));
  };
  // The floor keeps 1 / p, and so Pearson's statistic, finite.
  const auto floored = [](double p) { return std::max(p, 1e-250); };
  const auto linear_scores = [size](double p) {
    return Double2{std::log(p), std::log1p(kNoiseShare / (size * p))};
  };

  // The sums of p^(k/3), and the means of the linear scores. Scores start from
  // the largest cell, so that equal cells give exactly 0.
  std::array<double, 7> power{};
  const Double2 origin = linear_scores(row[top]);
  Double2 mean_linear{};
  double mean_drift = 0;
  for (int j = 0; j < size; ++j) {
    const double p = floored(row[j]);
    const double q = j == top ? floored(others) : 1 - p;
    const double root = std::cbrt(p);
    double term = 1;
    for (double& sum : power) {
      sum += term;
      term *= root;
    }
    const double weight = 1 / (root * root);
    cells_.push_back(
        {p, q, std::log(p), std::log(q), Double2{1 / p, weight},
         linear_scores(p) - origin,
         Double2{direction(j) - direction(top), weight * (1 - 2 * p)}});
    mean_linear += p * cells_.back().linear;
    mean_drift += p * cells_.back().other[0];
  }

  const double c = power[4];
  Row result;
  result.diagonal = reference_.find(context, state);
  result.log_size = std::log(size);
  result.root_freedom = std::sqrt(size - 1);
  result.weighted_squares = c;
  result.m2 = power[2] - 2 * power[5] + c * c;
  result.t3 = 1 - 3 * power[6] + 3 * c * power[5] - c * c * c;
  std::array<double, 3> b_moment{};
  for (auto cell = cells_.end() - size; cell != cells_.end(); ++cell) {
    const double p = cell->p;
    const double b = std::cbrt(p) - c / 2;
    // p^2 (w - 2b)^3, arranged so that w^3 cannot overflow.
    result.m3 +=
        std::pow(1 - 2 * b / cell->squares[1], 3) + 8 * p * p * b * b * b;
    b_moment[0] += p * b;
    b_moment[1] += p * b * b;
    b_moment[2] += p * b * b * b;
    cell->linear -= mean_linear;
    cell->other[0] -= mean_drift;
    result.linear_variance += p * cell->linear * cell->linear;
    result.drift_variance += p * cell->other[0] * cell->other[0];
  }
  result.m3 -= 2 * b_moment[2] + 6 * b_moment[1] * b_moment[0];
  rows_.push_back(result);
}

void Statistics::score(const CellCounts& counts, Scores& scores,
                       Scratch& scratch) const {
  const int n_states = model_.n_states();
  scores.parts.assign(kParts, 0);
  scores.families.resize(1);
  scores.families[0].assign(n_states, 0);
  scratch.inflow.assign(n_states, Double2{0, 1});
  Sums sums;
  for (int context = 0; context < model_.n_contexts(); ++context) {
    if (reference_.size(context) < 2) continue;
    const std::int64_t total = std::accumulate(
        counts.begin() + reference_.begin(context),
        counts.begin() + reference_.end(context), std::int64_t{0});
    if (total > 0) score_row(context, counts, total, sums, scores, scratch);
  }
  std::vector<double>& parts = scores.parts;
  for (const Double2& inflow : scratch.inflow) {
    const double term = inflow[0] * inflow[0] / inflow[1];
    parts[kInflow] += term;
    parts[kInflowMax] = std::max(parts[kInflowMax], term);
  }
  parts[kDiagonal] = std::pow(sums.diagonal.standardised(), 2);
  parts[kLikelihood] = std::pow(sums.surprise.standardised(), 2);
  parts[kNoise] = sums.noise.standardised();
  parts[kPredictable] = sums.surprise.standardised();
  parts[kDrift] = std::pow(sums.drift.standardised(), 2);
}

// A row's part of G, halved, and its largest cell ratio.
Statistics::Ratios Statistics::log_ratios(const Cell* cells,
                                          const std::int64_t* counts, int size,
                                          std::int64_t total) {
  const double n = static_cast<double>(total);
  double sum = 0;
  double largest = 0;
  if (total < kTabled) {
    const double* const table = x_log_x().data();
    for (int j = 0; j < size; ++j) {
      const double x = static_cast<double>(counts[j]);
      const double own = table[counts[j]] - x * cells[j].log_p;
      sum += own;
      largest = std::max(
          largest, own + table[total - counts[j]] - (n - x) * cells[j].log_q);
    }
    return {sum - table[total], std::max(0.0, largest - table[total])};
  }
  for (int j = 0; j < size; ++j) {
    const double x = static_cast<double>(counts[j]);
    const double e = n * cells[j].p;
    const double f = x - e;
    const double own = log_ratio(x, e, f);
    sum += own;
    // The other term is at most f^2 / (n q) - f, so few cells need it.
    const double rest = n * cells[j].q;
    if (f * f > (largest - own + f) * rest) {
      largest = std::max(largest, own + log_ratio(n - x, rest, -f));
    }
  }
  return {sum, largest};
}

void Statistics::score_row(int context, const CellCounts& all_counts,
                           std::int64_t moves, Sums& sums, Scores& scores,
                           Scratch& scratch) const {
  const Row& row = rows_[context];
  const int size = reference_.size(context);
  const Cell* const cells = &cells_[reference_.begin(context)];
  const std::int64_t* const counts = &all_counts[reference_.begin(context)];
  const int* const columns = &reference_.columns[reference_.begin(context)];
  Double2* const inflow = scratch.inflow.data();
  const double total = static_cast<double>(moves);
  Double2 squares{};
  Double2 linear{};
  Double2 other{};
  for (int j = 0; j < size; ++j) {
    const Cell& cell = cells[j];
    const double x = static_cast<double>(counts[j]);
    const double e = total * cell.p;
    const double f = x - e;
    squares += f * f * cell.squares;
    linear += x * cell.linear;
    other += x * cell.other;
    inflow[columns[j]] += Double2{f, e * cell.q};
  }
  const Ratios ratios = log_ratios(cells, counts, size, moves);
  std::vector<double>& parts = scores.parts;
  parts[kPearson] += squares[0] / total;
  parts[kG] += 2 * ratios.sum;
  parts[kCellMax] = std::max(parts[kCellMax], ratios.largest);
  sums.surprise.add(linear[0], total * row.linear_variance[0]);
  sums.noise.add(linear[1], total * row.linear_variance[1]);
  sums.drift.add(other[0], total * row.drift_variance);
  if (row.diagonal >= 0) {
    const Cell& stay = cells_[row.diagonal];
    sums.diagonal.add(
        static_cast<double>(all_counts[row.diagonal]) - total * stay.p,
        total * stay.p * stay.q);
  }

  double row_score = 0;
  if (total >= 2 && row.m2 > kLeastRowVariance) {
    const double deviation = std::sqrt(2 * total * (total - 1) * row.m2);
    const double z =
        (squares[1] - other[1] - total * row.weighted_squares) / deviation;
    row_score = skew_corrected(
        z, 2 * (row.m3 + 2 * (total - 2) * row.t3) / (deviation * row.m2));
    parts[kRowSum] += z * row.root_freedom;
    parts[kRowMax] = std::max(parts[kRowMax], row_score);
  }
  double& state_score = scores.families[0][model_.state_of(context)];
  state_score =
      std::max({state_score, row_score, ratios.largest - row.log_size});
}

}  // namespace ergodic
