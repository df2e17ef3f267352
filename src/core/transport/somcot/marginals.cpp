#include "core/transport/somcot/marginals.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/transport/somcot/products.h"
#include "core/transport/somcot/support_loop.h"
#include "core/transport/view.h"

namespace ergodic {
namespace {

// The level is raised only for a term this far above it, so seldom.
constexpr double kHeadroom = 20;
constexpr double kTermsForPolling = 1e6;

}  // namespace

MarginalMethod method_by_density(const ChainPair& chains) {
  const double pairs = chains.n_pairs();
  const double cells =
      static_cast<double>(chains.x.n_cells()) * chains.y.n_cells();
  const bool dense = std::min(chains.x.n_states(), chains.y.n_states()) >= 8 &&
                     cells >= 0.2 * pairs * pairs;
  return dense ? MarginalMethod::kProducts : MarginalMethod::kSupportLoop;
}

MarginalFinder::MarginalFinder(const ChainPair& chains, MarginalMethod method,
                               Instructions instructions)
    : chains_(chains), levels_(chains.x.n_states()) {
  if (method == MarginalMethod::kByDensity) method = method_by_density(chains);
  if (method == MarginalMethod::kProducts) {
    summer_ = std::make_unique<Products>(chains, run_kernels(instructions));
  } else {
    summer_ = std::make_unique<SupportLoop>(chains, run_kernels(instructions));
  }
}

void MarginalFinder::find(const CouplingTables& logs, CouplingTables& marginals,
                          const Execution& execution) {
  const bool slow =
      static_cast<double>(chains_.x.n_cells()) * chains_.y.n_cells() >
      kTermsForPolling;
  double level = -std::numeric_limits<double>::infinity();
  summer_->begin(logs);
  for (int x = 0; x < chains_.x.n_states(); ++x) {
    if (slow) execution.report(0);
    const double top = summer_->prepare(x, logs, level);
    if (top > level + kHeadroom) {
      summer_->rescale(std::exp(level - top));
      level = top;
    }
    summer_->add(x, level, marginals);
    levels_[x] = level;
  }
  summer_->end(marginals.to);
  normalise(marginals);
}

void MarginalFinder::normalise(CouplingTables& marginals) const {
  const std::size_t m = chains_.y.n_states();
  const double total = view(marginals.to).sum();
  view(marginals.to) *= 1 / total;
  for (int x = 0; x < chains_.x.n_states(); ++x) {
    const double factor = std::exp(levels_[x] - levels_.back()) / total;
    view(&marginals.from[chains_.pair(x, 0)], m) *= factor;
    view(&marginals.x_moves[x_moves_at(chains_, x, 0)],
         m * chains_.x.size(x)) *= factor;
    view(&marginals.y_moves[y_moves_at(chains_, x, 0)], chains_.y.n_cells()) *=
        factor;
  }
}

}  // namespace ergodic
