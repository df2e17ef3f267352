#include "core/examine/longer_lags.h"

namespace ergodic {

void LongerLags::add_powers(const Process& process, const Plan& plan,
                            Predictor& predictor, int kind) {
  const SparseRows& moves = predictor.moves();
  int steps = 0;
  for (const int lag : lags_) {
    // Each round puts one more step in front.
    for (; steps < lag; ++steps) {
      next_.setZero(moves.n_rows(), process.n_recorded);
      for (int from = 0; from < moves.n_rows(); ++from) {
        const double* chance = predictor.shared_row(kind, from);
        for (int cell = moves.begin(from); cell < moves.end(from);
             ++cell, ++chance) {
          const int to = moves.columns[cell];
          if (steps == 0) {
            next_(from, to) = *chance;
          } else if (*chance > 0) {
            next_.row(from) += *chance * (1 - plan.stop[to]) *
                               power_.row(process.after(from, to));
          }
        }
      }
      power_.swap(next_);
    }
    for (int from = 0; from < moves.n_rows(); ++from) {
      const double lasting = power_.row(from).sum();
      for (int to = 0; to < process.n_recorded; ++to) {
        chances_.push_back(lasting > 0 ? power_(from, to) / lasting : 0);
      }
    }
  }
}

void LongerLags::add(const Process& process, const Plan& plan,
                     const SharedRows& shared, Predictor& predictor,
                     const Panel& data, ResidualTable& table) {
  chances_.clear();
  for (int kind = 0; kind < static_cast<int>(shared.rows.size()); ++kind) {
    add_powers(process, plan, predictor, kind);
  }
  const std::size_t size = power_.size();
  const int n_lags = static_cast<int>(lags_.size());
  for (const Unit& unit : data.units) {
    int history = 0;
    int last_kind = -1;
    for (std::size_t at = unit.begin; at < unit.end; ++at) {
      const Row& row = data.rows[at];
      const int kind =
          row.sight == Sight::kVisit ? shared.kinds[row.planned] : -1;
      if (kind != last_kind) run_.clear();
      last_kind = kind;
      if (row.sight == Sight::kStart) history = row.record;
      if (kind < 0) continue;
      run_.push_back(history);
      history = process.after(history, row.record);
      for (int k = 0; k < n_lags && lags_[k] <= static_cast<int>(run_.size());
           ++k) {
        const int from = run_[run_.size() - lags_[k]];
        const int first = from * process.n_recorded;
        const std::size_t matrix = kind * lags_.size() + k;
        table.add(k, from, first + row.record, &chances_[matrix * size + first],
                  unit.weight);
      }
    }
  }
}

}  // namespace ergodic
