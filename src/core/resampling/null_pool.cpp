#include "core/resampling/null_pool.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/resampling/resample.h"

namespace ergodic {

NullPool::NullPool(const double* replicates, std::size_t size,
                   std::vector<double> weights)
    : values_(replicates),
      weights_(std::move(weights)),
      sorted_(weights_.size()),
      ranks_(size * weights_.size()) {
  const std::size_t n_parts = weights_.size();
  std::vector<std::pair<double, std::size_t>> order(size);
  for (std::size_t part = 0; part < n_parts; ++part) {
    for (std::size_t i = 0; i < size; ++i) {
      order[i] = {values_[i * n_parts + part], i};
    }
    std::sort(order.begin(), order.end());
    sorted_[part].reserve(size);
    std::size_t below = 0;
    for (const auto& [value, i] : order) {
      while (order[below].first < tie_floor(value)) ++below;
      ranks_[i * n_parts + part] = static_cast<int>(size - below);
      sorted_[part].push_back(value);
    }
  }
  standings_.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    const int* const ranks = &ranks_[i * n_parts];
    standings_.push_back({i, score(ranks), score(ranks, 1)});
  }
  std::sort(standings_.begin(), standings_.end(),
            [](const Standing& a, const Standing& b) {
              return a.highest > b.highest;
            });
  for (std::size_t i = 1; i < size; ++i) {
    standings_[i].lowest =
        std::min(standings_[i].lowest, standings_[i - 1].lowest);
  }
}

double NullPool::score(const int* ranks, int extra) const {
  double sum = 0;
  for (std::size_t part = 0; part < weights_.size(); ++part) {
    sum += weights_[part] / (ranks[part] + extra);
  }
  return sum;
}

double NullPool::member_score(std::size_t member,
                              const double* observed) const {
  double sum = 0;
  for (std::size_t part = 0; part < weights_.size(); ++part) {
    const std::size_t at = member * weights_.size() + part;
    const int passed = observed[part] >= tie_floor(values_[at]) ? 1 : 0;
    sum += weights_[part] / (ranks_[at] + passed);
  }
  return sum;
}

std::vector<int> NullPool::ranks(const double* observed) const {
  std::vector<int> result(weights_.size());
  for (std::size_t part = 0; part < weights_.size(); ++part) {
    const std::vector<double>& values = sorted_[part];
    const auto first = std::lower_bound(values.begin(), values.end(),
                                        tie_floor(observed[part]));
    result[part] = static_cast<int>(1 + (values.end() - first));
  }
  return result;
}

std::vector<double> NullPool::scores(const double* observed) const {
  std::vector<double> result{score(ranks(observed).data())};
  for (std::size_t i = 0; i < standings_.size(); ++i) {
    result.push_back(member_score(i, observed));
  }
  return result;
}

double NullPool::p_value(const double* observed) const {
  if (std::isinf(observed[0])) return 0;
  const double floor = score(ranks(observed).data()) * (1 - 1e-12);
  // The leaders surely reach the floor, and only the next few may.
  auto next = std::partition_point(
      standings_.begin(), standings_.end(),
      [floor](const Standing& one) { return one.lowest >= floor; });
  std::ptrdiff_t reached = 1 + (next - standings_.begin());
  for (; next != standings_.end() && next->highest >= floor; ++next) {
    reached += member_score(next->member, observed) >= floor ? 1 : 0;
  }
  return static_cast<double>(reached) /
         static_cast<double>(standings_.size() + 1);
}

}  // namespace ergodic
