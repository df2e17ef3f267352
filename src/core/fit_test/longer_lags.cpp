#include "core/fit_test/longer_lags.h"

namespace ergodic {

void LongerLags::add_powers(const StepFamily& family, const Plan& plan,
                            int group) {
  const Model& model = family.model();
  const SparseRows& moves = family.moves();
  const double* const chances = family.chances(group);
  int steps = 0;
  for (const int lag : lags_) {
    // Each round puts one more step in front.
    for (; steps < lag; ++steps) {
      next_.setZero(model.n_histories(), model.n_states());
      for (int from = 0; from < moves.n_rows(); ++from) {
        for (int cell = moves.begin(from); cell < moves.end(from); ++cell) {
          const int to = moves.columns[cell];
          if (steps == 0) {
            next_(from, to) = chances[cell];
          } else {
            next_.row(from) += chances[cell] * (1 - plan.stop[to]) *
                               power_.row(model.after(from, to));
          }
        }
      }
      power_.swap(next_);
    }
    for (int from = 0; from < moves.n_rows(); ++from) {
      const double lasting = power_.row(from).sum();
      for (int to = 0; to < model.n_states(); ++to) {
        chances_.push_back(lasting > 0 ? power_(from, to) / lasting : 0);
      }
    }
  }
}

void LongerLags::add(const StepFamily& family, const Plan& plan,
                     const Sample& sample, ResidualTable& table) {
  const Model& model = family.model();
  chances_.clear();
  for (int group = 0; group < model.n_regimes(); ++group) {
    add_powers(family, plan, group);
  }
  const std::size_t size = power_.size();
  const int n_lags = static_cast<int>(lags_.size());
  int run = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Observation& seen = sample[i];
    const int group = plan.moves[seen.planned].group;
    const bool goes_on = i > 0 && plan.follows(sample[i - 1], seen) &&
                         plan.moves[seen.planned - 1].group == group;
    run = goes_on ? run + 1 : 1;
    for (int k = 0; k < n_lags && lags_[k] <= run; ++k) {
      const int from = sample[i + 1 - lags_[k]].from;
      const int row = from * model.n_states();
      const std::size_t matrix = group * lags_.size() + k;
      table.add(k, from, row + seen.to, &chances_[matrix * size + row],
                seen.weight);
    }
  }
}

}  // namespace ergodic
