#include "core/identity/sign_flips.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace ergodic {
namespace {

// Each variance is raised by that of so many typical moves. The residuals of a
// rare move are too skewed for flips to mimic, so it must count for little.
constexpr double kPriorMoves = 5;

double row_total(const SparseRows& rows, int row,
                 const std::vector<double>& values) {
  return std::accumulate(values.begin() + rows.begin(row),
                         values.begin() + rows.end(row), 0.0);
}

}  // namespace

SignFlips::SignFlips(const Model& model, const UnitMoves& moves,
                     const std::vector<Pooling>& poolings)
    : model_(model), moves_(moves), poolings_(poolings) {
  const SparseRows& rows = model.rows();
  std::vector<double> squares(rows.n_cells());
  double typical = 0;
  for (std::size_t i = 0; i < moves.cells.size(); ++i) {
    const double square = moves.weights[i] * moves.weights[i];
    squares[moves.cells[i]] += square;
    typical += square / static_cast<double>(moves.cells.size());
  }
  for (const Pooling& pooling : poolings) {
    std::vector<double> scales(pooling.items.size());
    for (int row = 0; row < rows.n_rows(); ++row) {
      const double total = row_total(rows, row, squares);
      for (int cell = rows.begin(row); cell < rows.end(row); ++cell) {
        scales[pooling.sums[cell]] += total * rows.values[cell];
      }
    }
    std::vector<double> means(pooling.n_items);
    for (std::size_t sum = 0; sum < scales.size(); ++sum) {
      const double variance = scales[sum];
      scales[sum] += kPriorMoves * (typical > 0 ? typical : 1);
      means[pooling.items[sum]] += variance / scales[sum];
    }
    scales_.push_back(std::move(scales));
    means_.push_back(std::move(means));
  }
}

void SignFlips::centre(std::vector<double>& counts) const {
  const SparseRows& rows = model_.rows();
  for (int row = 0; row < rows.n_rows(); ++row) {
    const double total = row_total(rows, row, counts);
    for (int cell = rows.begin(row); cell < rows.end(row); ++cell) {
      counts[cell] -= total * rows.values[cell];
    }
  }
}

void SignFlips::score(const std::vector<double>& residuals,
                      Scores& scores) const {
  const SparseRows& rows = model_.rows();
  double stays = 0;
  double drift = 0;
  for (int row = 0; row < rows.n_rows(); ++row) {
    for (int cell = rows.begin(row); cell < rows.end(row); ++cell) {
      const int step = rows.columns[cell] - model_.state_of(row);
      stays += step == 0 ? residuals[cell] : 0;
      drift += std::clamp(step, -1, 1) * residuals[cell];
    }
  }
  const double total =
      std::accumulate(scales_[0].begin(), scales_[0].end(), 0.0);
  scores.parts = {stays * stays / total, drift * drift / total};
  scores.families.assign(2, {});
  std::vector<double> sums;
  std::vector<double> items;
  for (std::size_t k = 0; k < poolings_.size(); ++k) {
    const Pooling& pooling = poolings_[k];
    sums.assign(pooling.items.size(), 0);
    items.assign(pooling.n_items, 0);
    for (int cell = 0; cell < rows.n_cells(); ++cell) {
      sums[pooling.sums[cell]] += residuals[cell];
    }
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
      items[pooling.items[sum]] += sums[sum] * sums[sum] / scales_[k][sum];
    }
    scores.parts.push_back(std::accumulate(items.begin(), items.end(), 0.0));
    for (int item = 0; item < pooling.n_items; ++item) {
      scores.families[k == 0 ? 0 : 1].push_back(items[item] /
                                                std::max(means_[k][item], 1.0));
    }
  }
}

Scores SignFlips::observed() const {
  std::vector<double> counts(model_.rows().n_cells());
  for (std::size_t i = 0; i < moves_.cells.size(); ++i) {
    counts[moves_.cells[i]] += moves_.weights[i];
  }
  centre(counts);
  Scores scores;
  score(counts, scores);
  return scores;
}

Resampled SignFlips::resample(const Scores& observed,
                              const Replicates& replicates,
                              const Execution& execution) const {
  using Residuals = std::vector<double>;
  const auto draw = [this](Stream& stream, Residuals& counts, const Worker&) {
    counts.assign(model_.rows().n_cells(), 0);
    double sign = 1;
    for (std::size_t i = 0; i < moves_.cells.size(); ++i) {
      if (i == 0 || moves_.units[i] != moves_.units[i - 1]) {
        sign = 1 - 2 * static_cast<double>(stream.bits() >> 63);
      }
      counts[moves_.cells[i]] += sign * moves_.weights[i];
    }
    centre(counts);
  };
  return ergodic::resample<Residuals>(
      draw,
      [this](const Residuals& residuals, Scores& scores) {
        score(residuals, scores);
      },
      observed, replicates, execution);
}

}  // namespace ergodic
