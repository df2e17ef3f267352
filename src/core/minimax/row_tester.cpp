#include "core/minimax/row_tester.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace ergodic {
namespace {

// What the variance of a block's statistic depends on.
struct WeightSums {
  double inverse = 0;
  double squares = 0;
  double largest_product = 0;
  double largest = 0;

  void add(double p, double weight) {
    inverse += 1 / weight;
    squares += weight * p * weight * p;
    largest_product = std::max(largest_product, weight * p);
    largest = std::max(largest, weight);
  }

  // sqrt(7) standard deviations of the statistic, for the true row.
  double threshold(double b) const {
    return std::sqrt(14 * squares / (b * (b - 1)));
  }

  // Do blocks of b tell the true row from one at l1 `distance`?
  bool separates(double b, double distance) const {
    const double d = distance * distance / inverse;
    const double far_variance =
        4 * d * (largest_product + std::sqrt(largest * d)) / b +
        2 * std::pow(std::sqrt(squares) + std::sqrt(largest * d), 2) /
            (b * (b - 1));
    return threshold(b) + std::sqrt(7 * far_variance) <= d;
  }

  double least_block(double distance) const {
    double high = 2;
    while (!separates(high, distance) && high < 1e300) high *= 2;
    double low = high / 2;
    for (int i = 0; i < 53 && high - low > 1; ++i) {
      const double middle = std::floor((low + high) / 2);
      (separates(middle, distance) ? high : low) = middle;
    }
    return high;
  }
};

// The least odd number of votes, each wrong one time in eight, whose majority
// is wrong with probability at most `level`.
int least_votes(double level) {
  // The log of the chance that exactly `wrong` = (votes + 1) / 2 are wrong.
  double log_mass = std::log(0.125);
  for (int votes = 1;; votes += 2) {
    const int wrong = (votes + 1) / 2;
    double tail = 0;
    double term = 1;
    for (int k = wrong; k <= votes; ++k) {
      tail += term;
      term *= (votes - k) / (7.0 * (k + 1));
    }
    if (log_mass + std::log(tail) <= std::log(level)) return votes;
    log_mass += std::log(7.0 / 64 * 2 * (votes + 2) / (wrong + 1));
  }
}

double two_thirds_weight(double p) { return std::pow(p, -2.0 / 3); }

}  // namespace

RowTester::RowTester(std::vector<double> row, bool has_zeros, RowMethod method,
                     const RowTarget& target)
    : row_(std::move(row)), method_(method) {
  if (method == RowMethod::kL1) {
    threshold_ = std::sqrt(-2 * std::log(target.level));
    for (const double p : row_) threshold_ += std::sqrt(p * std::abs(1 - p));
    required_ = std::ceil(std::pow(
        (threshold_ + std::sqrt(-2 * std::log(target.miss))) / target.distance,
        2));
    return;
  }
  if (method == RowMethod::kCollision) {
    plan_collision(has_zeros, target.distance);
  } else {
    plan_instance(target.distance);
  }
  n_blocks_ = least_votes(std::min(target.level, target.miss));
  required_ = block_size_ * n_blocks_;
}

void RowTester::plan_collision(bool has_zeros, double distance) {
  const double n_cells = static_cast<double>(row_.size()) + (has_zeros ? 1 : 0);
  WeightSums sums;
  for (const double p : row_) {
    weights_.push_back(std::min(1 / p, n_cells));
    sums.add(p, weights_.back());
  }
  weights_.push_back(n_cells);
  if (has_zeros) sums.add(0, n_cells);
  block_size_ = sums.least_block(distance);
  threshold_ = sums.threshold(block_size_);
}

// Pooling mass t costs 2t of the distance. Every pool of the smallest cells
// with t <= distance / 8 is tried.
void RowTester::plan_instance(double distance) {
  std::vector<int> rising(row_.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::stable_sort(rising.begin(), rising.end(),
                   [&](int a, int b) { return row_[a] < row_[b]; });
  std::vector<double> mass_below{0};
  for (const int place : rising) {
    mass_below.push_back(mass_below.back() + row_[place]);
  }

  block_size_ = std::numeric_limits<double>::max();
  std::size_t n_pooled = 0;
  WeightSums kept;
  for (std::size_t cut = rising.size(); cut-- > 0;) {
    const double smallest = row_[rising[cut]];
    kept.add(smallest, two_thirds_weight(smallest));
    const double mass = mass_below[cut];
    if (mass > distance / 8) continue;
    WeightSums sums = kept;
    sums.add(mass, two_thirds_weight(std::max(mass, smallest)));
    if (pooled_mass_ > 0 &&
        !sums.separates(block_size_ - 1, distance - 2 * mass)) {
      continue;
    }
    block_size_ = sums.least_block(distance - 2 * mass);
    threshold_ = sums.threshold(block_size_);
    n_pooled = cut;
    pooled_mass_ = mass;
  }
  weights_.assign(row_.size(), 0);
  for (std::size_t i = n_pooled; i < rising.size(); ++i) {
    weights_[rising[i]] = two_thirds_weight(row_[rising[i]]);
  }
  weights_.push_back(
      two_thirds_weight(std::max(pooled_mass_, row_[rising[n_pooled]])));
}

RowVerdict RowTester::test(const std::vector<int>& successors) const {
  if (successors.empty()) return {};
  return method_ == RowMethod::kL1 ? test_l1(successors) : vote(successors);
}

RowVerdict RowTester::test_l1(const std::vector<int>& successors) const {
  const double n = static_cast<double>(successors.size());
  std::vector<double> counts(row_.size() + 1);
  for (const int place : successors) ++counts[place];
  double distance = counts.back() / n;
  for (std::size_t j = 0; j < row_.size(); ++j) {
    distance += std::abs(counts[j] / n - row_[j]);
  }
  const double limit = threshold_ / std::sqrt(n);
  return {true, distance > limit, distance, limit};
}

RowVerdict RowTester::vote(const std::vector<int>& successors) const {
  if (static_cast<double>(successors.size()) < required_) return {};
  const double b = block_size_;
  const std::size_t pool = row_.size();
  auto next = successors.begin();
  int against = 0;
  for (int block = 0; block < n_blocks_; ++block) {
    std::vector<double> counts(pool + 1);
    for (const auto end = next + static_cast<std::ptrdiff_t>(b); next != end;
         ++next) {
      ++counts[weights_[*next] > 0 ? *next : pool];
    }
    double sum = 0;
    for (std::size_t j = 0; j <= pool; ++j) {
      const double p = j < pool ? row_[j] : pooled_mass_;
      const double x = counts[j];
      sum += weights_[j] *
             ((x - b * p) * (x - b * p) - x * (1 - 2 * p) - b * p * p);
    }
    against += sum / (b * (b - 1)) > threshold_ ? 1 : 0;
  }
  return {true, 2 * against > n_blocks_, static_cast<double>(against),
          n_blocks_ / 2.0};
}

}  // namespace ergodic
