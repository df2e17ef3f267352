#include "core/bounds/slow_mixing.h"

#include <algorithm>
#include <cmath>

#include "core/spectrum/powers.h"

namespace ergodic {
namespace {

// A path passes through stages, in each of which it is at a hub or at a leaf.
// From a hub in stage s it goes on to the next stage with chance onward[s].
// Gives the chance that a path of each length has not left the last stage.
std::vector<double> survival(const std::vector<double>& onward,
                             const std::vector<double>& lengths,
                             const SolverSettings& settings) {
  const Eigen::Index n = 2 * static_cast<Eigen::Index>(onward.size());
  Matrix stages = Matrix::Zero(n + 1, n + 1);
  for (Eigen::Index hub = 0; hub < n; hub += 2) {
    stages(hub, hub) = 0.75 - onward[hub / 2];
    stages(hub, hub + 1) = 0.25;
    stages(hub, hub + 2) = onward[hub / 2];
    stages(hub + 1, hub) = 0.125;
    stages(hub + 1, hub + 1) = 0.875;
  }
  stages(n, n) = 1;
  Powers powers(stages, settings);
  std::vector<double> chances;
  for (const double length : lengths) {
    Matrix stationary = Matrix::Identity(1, n + 1);
    for (double steps = length - 1; steps >= 1;) {
      const int level = std::ilogb(steps);
      stationary =
          compose(stationary, *powers.square(level), settings.execution);
      steps -= std::ldexp(1.0, level);
    }
    chances.push_back(std::min(stationary.leftCols(n).sum(), 1.0));
  }
  return chances;
}

}  // namespace

Matrix SlowMixingFamily::chain(const std::vector<int>& signs) const {
  const int hubs = n_hubs();
  Matrix matrix = Matrix::Zero(d, d);
  matrix.topLeftCorner(hubs, hubs).setConstant(eta / (hubs - 1));
  for (int hub = 0; hub < hubs; ++hub) {
    matrix(hub, hub) = 0.75 - eta;
    for (const int side : {0, 1}) {
      const int leaf = hubs + 2 * hub + side;
      const double link = 0.125 + (side == 0 ? eps : -eps) * signs[hub];
      matrix(hub, leaf) = matrix(leaf, hub) = link;
      matrix(leaf, leaf) = 1 - link;
    }
  }
  return matrix;
}

std::vector<double> SlowMixingFamily::half_cover_survival(
    const std::vector<double>& lengths, const SolverSettings& settings) const {
  const int hubs = n_hubs();
  std::vector<double> onward;
  for (int seen = 1; seen < hubs / 2; ++seen) {
    onward.push_back(eta * (hubs - seen) / (hubs - 1));
  }
  return survival(onward, lengths, settings);
}

std::vector<double> SlowMixingFamily::risk_bound(
    int n_altered, const std::vector<double>& lengths,
    const SolverSettings& settings) const {
  const double hubs = n_hubs();
  std::vector<double> floors =
      survival({eta * n_altered / (hubs - 1)}, lengths, settings);
  for (double& floor : floors) floor *= 1 - n_altered / hubs;
  return floors;
}

}  // namespace ergodic
