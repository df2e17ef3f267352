#include "core/identity/sign_flips.h"

#include <algorithm>
#include <numeric>

namespace ergodic {
namespace {

// The sum of `squares` over their scales, for each item.
std::vector<double> by_item(const Residuals& residuals, const Vector& squares) {
  std::vector<double> sums(
      std::accumulate(residuals.families.begin(), residuals.families.end(), 0));
  for (Eigen::Index at = 0; at < squares.size(); ++at) {
    const int item = residuals.items[at];
    if (item >= 0) sums[item] += squares[at] / residuals.scales[at];
  }
  return sums;
}

class TotalScorer {
 public:
  explicit TotalScorer(const Residuals& residuals)
      : residuals_(&residuals),
        means_(by_item(residuals, residuals.units.colwise().squaredNorm())) {}

  void operator()(const Vector& totals, Scores& scores) const {
    const Vector squares = totals.cwiseAbs2();
    scores.parts.assign(residuals_->n_parts, 0);
    for (Eigen::Index at = 0; at < squares.size(); ++at) {
      scores.parts[residuals_->parts[at]] +=
          squares[at] / residuals_->scales[at];
    }
    const std::vector<double> sums = by_item(*residuals_, squares);
    scores.families.clear();
    std::size_t item = 0;
    for (const int size : residuals_->families) {
      std::vector<double>& family = scores.families.emplace_back();
      for (int k = 0; k < size; ++k, ++item) {
        family.push_back(sums[item] / std::max(means_[item], 1.0));
      }
    }
  }

 private:
  const Residuals* residuals_;
  // Each item's mean over the flips.
  std::vector<double> means_;
};

}  // namespace

Scores score_residuals(const Residuals& residuals) {
  Scores scores;
  const TotalScorer scorer(residuals);
  scorer(residuals.units.colwise().sum(), scores);
  return scores;
}

Resampled flip_signs(const Residuals& residuals, const Scores& observed,
                     const Replicates& replicates, const Execution& execution) {
  const auto draw = [&](Stream& stream, Vector& totals, const Worker&) {
    totals.setZero(residuals.units.cols());
    for (Eigen::Index unit = 0; unit < residuals.units.rows(); ++unit) {
      const double sign = (stream.bits() >> 63) == 0 ? 1 : -1;
      totals += sign * residuals.units.row(unit);
    }
    if (residuals.errors.rows() > 0) {
      totals += residuals.errors.row(
          static_cast<Eigen::Index>(stream.below(residuals.errors.rows())));
    }
  };
  return resample<Vector>(draw, TotalScorer(residuals), observed, replicates,
                          execution);
}

}  // namespace ergodic
