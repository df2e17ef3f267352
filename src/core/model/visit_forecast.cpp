#include "core/model/visit_forecast.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/dense.h"

namespace ergodic {

VisitForecast::VisitForecast(const SparseRows& chain) {
  const int n = chain.n_states();
  Matrix system = Matrix::Identity(n, n).array() + 1.0 / n;
  for (int from = 0; from < n; ++from) {
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      system(from, chain.columns[cell]) -= chain.values[cell];
    }
  }
  // With G the inverse for a uniform distribution in place of pi, pi is the
  // mean row of G, and Z is G with pi - pi G added to each row.
  Matrix z = system.partialPivLu().inverse();
  const Eigen::RowVectorXd pi = z.colwise().mean();
  const Eigen::RowVectorXd shift = pi - pi * z;
  z.rowwise() += shift;
  stationary_.assign(pi.data(), pi.data() + n);
  fundamental_.assign(z.data(), z.data() + z.size());

  for (int i = 0; i < n; ++i) {
    const double spread = z(i, i) - z.col(i).minCoeff();
    reach_ = std::max(reach_, std::max(1.0, spread) / pi[i]);
    variance_ = std::max(variance_, (2 * z(i, i) - 1 - pi[i]) / pi[i]);
  }
  if (!z.allFinite() || !(pi.minCoeff() > 0)) {
    reach_ = std::numeric_limits<double>::infinity();
  }
}

// Solves T + sqrt(2 s T V) + s H = left for T, the form of Bernstein's bound.
double VisitForecast::safe_steps(double left, double surprise) const {
  const double room = left - surprise * reach_;
  const double noise = surprise * variance_ / 2;
  if (!(room > 0 && noise >= 0)) return 0;
  return std::pow(std::sqrt(room + noise) - std::sqrt(noise), 2);
}

void VisitForecast::visits(const std::vector<std::int64_t>& tokens,
                           double steps, std::vector<double>& result) const {
  const Eigen::Index n = static_cast<Eigen::Index>(stationary_.size());
  result.resize(n);
  Eigen::Map<Vector> sum(result.data(), n);
  sum = (steps - 1) * Eigen::Map<const Vector>(stationary_.data(), n);
  for (Eigen::Index i = 0; i < n; ++i) {
    if (tokens[i] == 0) continue;
    sum += static_cast<double>(tokens[i]) *
           Eigen::Map<const Vector>(&fundamental_[i * n], n);
  }
}

}  // namespace ergodic
