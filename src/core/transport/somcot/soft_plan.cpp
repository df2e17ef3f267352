#include "core/transport/somcot/soft_plan.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ergodic {
namespace {

constexpr int kMostSteps = 100;
// Steps are in units of the temperature. One within kSafeRadius always ascends,
// as the curvature cannot change by more than a factor e along it.
constexpr double kSafeRadius = 0.5;
constexpr double kFirstRadius = 4;
constexpr double kLargestRadius = 32;
// After moving this far, entries that had underflowed could matter again.
constexpr double kMovementToRefresh = 100;
// An entry under this share of its column adds nothing to the curvature.
constexpr double kLightShare = 1e-13;

double largest_size(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values)
    largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace

bool SoftPlan::fit(const PairBlock& block, double temperature, double tolerance,
                   double* duals) {
  spread(block, temperature, duals);
  double radius = kFirstRadius;
  double moved = 0;
  for (int left = kMostSteps; rescale(block) > tolerance; --left) {
    if (left == 0) return false;
    find_step(block, radius);
    radius = std::min(2 * radius, kLargestRadius);
    while (!step_ascends(block)) {
      for (double& step : step_) step /= 2;
      radius = largest_size(step_);
    }
    for (std::size_t i = 0; i < step_.size(); ++i) {
      duals[i] += temperature * step_[i];
      growth_[i] = std::exp(step_[i]);
    }
    moved += largest_size(step_);
    if (moved > kMovementToRefresh) {
      spread(block, temperature, duals);
      moved = 0;
    }
  }
  return true;
}

void SoftPlan::spread(const PairBlock& block, double temperature,
                      const double* duals) {
  const std::size_t a = block.n_rows();
  const double sharpness = 1 / temperature;
  masses_.resize(block.prices.size());
  for (std::size_t first = 0; first < masses_.size(); first += a) {
    double* logs = &masses_[first];
    double top = std::numeric_limits<double>::lowest();
    for (std::size_t i = 0; i < a; ++i) {
      logs[i] = duals[i] - block.prices[first + i];
      top = std::max(top, logs[i]);
    }
    for (std::size_t i = 0; i < a; ++i) logs[i] = (logs[i] - top) * sharpness;
  }
  kernels_.exponentiate(masses_.data(), 0, masses_.size(), masses_.data());
  growth_.assign(a, 1.0);
}

// Applies the last step, gives each column its sum, and returns the rows' total
// error.
double SoftPlan::rescale(const PairBlock& block) {
  const std::size_t a = block.n_rows();
  residuals_ = block.rows;
  for (std::size_t j = 0; j < block.n_columns(); ++j) {
    double* column = &masses_[j * a];
    double sum = 0;
    for (std::size_t i = 0; i < a; ++i) sum += column[i] *= growth_[i];
    const double factor = block.columns[j] / sum;
    for (std::size_t i = 0; i < a; ++i) residuals_[i] -= column[i] *= factor;
  }
  double error = 0;
  for (const double residual : residuals_) error += std::abs(residual);
  return error;
}

void SoftPlan::write_links(const PairBlock& block) {
  const std::size_t a = block.n_rows();
  links_.assign(a * a, 0.0);
  for (std::size_t j = 0; j < block.n_columns(); ++j) {
    const double* column = &masses_[j * a];
    heavy_rows_.clear();
    for (std::size_t i = 0; i < a; ++i) {
      if (column[i] < kLightShare * block.columns[j]) continue;
      const double share = column[i] / block.columns[j];
      for (const std::size_t k : heavy_rows_) {
        links_[k * a + i] += share * column[k];
      }
      heavy_rows_.push_back(i);
    }
  }
}

// A damping of |residual| / radius keeps every entry of the step within the
// radius, by the maximum principle, and vanishes at the solution. Each pivot is
// a sum of positive terms, so weak links are not lost to cancellation.
void SoftPlan::find_step(const PairBlock& block, double radius) {
  const std::size_t a = block.n_rows();
  write_links(block);
  step_ = residuals_;
  damping_.resize(a);
  for (std::size_t i = 0; i < a; ++i) {
    damping_[i] = (std::abs(residuals_[i]) + 1e-15) / radius;
  }
  for (std::size_t k = 0; k < a; ++k) {
    double* row = &links_[k * a];
    row[k] = damping_[k];
    for (std::size_t i = k + 1; i < a; ++i) row[k] += row[i];
    for (std::size_t i = k + 1; i < a; ++i) {
      if (row[i] <= kLightShare * row[k]) continue;
      const double share = row[i] / row[k];
      damping_[i] += share * damping_[k];
      step_[i] += share * step_[k];
      double* later = &links_[i * a];
      for (std::size_t l = i + 1; l < a; ++l) later[l] += share * row[l];
    }
  }
  for (std::size_t k = a; k-- > 0;) {
    const double* row = &links_[k * a];
    for (std::size_t i = k + 1; i < a; ++i) step_[k] += row[i] * step_[i];
    step_[k] /= row[k];
  }
}

// Armijo's test. The gain is summed directly, as it is far smaller than the
// objective.
bool SoftPlan::step_ascends(const PairBlock& block) {
  if (!(largest_size(step_) > kSafeRadius)) return true;
  const std::size_t a = block.n_rows();
  double gain = 0;
  double slope = 0;
  for (std::size_t i = 0; i < a; ++i) {
    growth_[i] = std::exp(step_[i]);
    gain += block.rows[i] * step_[i];
    slope += residuals_[i] * step_[i];
  }
  for (std::size_t j = 0; j < block.n_columns(); ++j) {
    double sum = 0;
    for (std::size_t i = 0; i < a; ++i) sum += masses_[j * a + i] * growth_[i];
    gain -= block.columns[j] * std::log(sum / block.columns[j]);
  }
  return gain >= 0.1 * slope;
}

double dual_bound(const PairBlock& block, const double* duals) {
  const std::size_t a = block.n_rows();
  double bound = 0;
  for (std::size_t i = 0; i < a; ++i) bound += block.rows[i] * duals[i];
  for (std::size_t j = 0; j < block.n_columns(); ++j) {
    double least = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < a; ++i) {
      least = std::min(least, block.prices[j * a + i] - duals[i]);
    }
    bound += block.columns[j] * least;
  }
  return bound;
}

}  // namespace ergodic
