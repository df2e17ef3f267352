#include "core/bounds/rare_state.h"

#include <algorithm>
#include <cmath>

namespace ergodic {
namespace {

// Calls visit(v, weight) for each count of visits among m states whose weight
// is above `least`, and returns the sum. Weights are proportional to
// C(m - v + 1, v) p^v (1 - p)^(m - 2v) (1 - p v / (m - v + 1)), and are about
// one at the mean. They come from ratios, as logarithms of factorials would
// lose their digits on long paths.
template <typename Visit>
double each_count(std::int64_t length, double p, double least,
                  const Visit& visit) {
  const double m = static_cast<double>(length);
  const auto ratio = [&](std::int64_t count) {
    const double v = static_cast<double>(count);
    return (m - 2 * v + 1) * (m - 2 * v) / ((v + 1) * (m - v + 1)) * p /
           ((1 - p) * (1 - p));
  };
  double total = 0;
  const auto take = [&](std::int64_t count, double term) {
    const double v = static_cast<double>(count);
    const double weight = term * (1 - p * v / (m - v + 1));
    total += weight;
    visit(count, weight);
  };
  const auto mean = static_cast<std::int64_t>(m * p / (1 + p));
  double term = 1;
  for (std::int64_t v = mean; term > least; term *= ratio(v++)) take(v, term);
  term = 1;
  for (std::int64_t v = mean - 1; v >= 0 && term > least; --v) {
    term /= ratio(v);
    take(v, term);
  }
  return total;
}

}  // namespace

Matrix RareStateFamily::chain(const std::vector<int>& signs) const {
  Matrix matrix = Matrix::Constant(d + 1, d + 1, (1 - p) / d);
  matrix.col(d).setConstant(p);
  matrix(d, d) = 0;
  for (int j = 0; j < d; ++j) {
    const int sign = j % 2 == 0 ? signs[j / 2] : -signs[j / 2];
    matrix(d, j) = (1 + 2 * eps * sign) / d;
  }
  return matrix;
}

std::vector<double> RareStateFamily::visit_count_law(
    std::int64_t length) const {
  std::vector<double> stationary((length + 1) / 2 + 1, 0.0);
  const double total = each_count(
      length, p, 1e-305,
      [&](std::int64_t v, double weight) { stationary[v] = weight; });
  for (double& chance : stationary) chance /= total;
  return stationary;
}

double RareStateFamily::risk_bound(std::int64_t length) const {
  const double rate = std::pow(2 * eps, 4) / d;
  // Far past the count at which the bound vanishes, the sum is long and empty.
  const double mean = static_cast<double>(length - 1) * p / (1 + p);
  if (mean - 12 * std::sqrt(mean) > std::sqrt(std::log(5.0) / rate)) return 0;
  double sum = 0;
  const double total =
      each_count(length - 1, p, 1e-30, [&](std::int64_t count, double weight) {
        const double v = static_cast<double>(count);
        sum += weight *
               std::max(0.0, 1 - 0.5 * std::sqrt(std::expm1(v * v * rate)));
      });
  return sum / total;
}

}  // namespace ergodic
