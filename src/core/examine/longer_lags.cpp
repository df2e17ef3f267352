#include "core/examine/longer_lags.h"

#include <utility>

namespace ergodic {

LongerLags::LongerLags(std::vector<int> lags, const Process& process,
                       int n_kinds)
    : lags_(std::move(lags)),
      n_kinds_(n_kinds),
      n_states_(process.n_recorded),
      size_(n_states_ * process.n_histories()),
      counts_(n_kinds * lags_.size() * size_) {}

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

void LongerLags::count(const Process& process, const SharedRows& shared,
                       const Panel& data) {
  std::vector<Move> run;
  for (const Unit& unit : data.units) {
    int history = 0;
    int last_kind = -1;
    const auto close_run = [&] {
      count(last_kind, static_cast<int>(run.size()), unit.weight,
            [&](int at) { return run[at]; });
      run.clear();
    };
    for (std::size_t at = unit.begin; at < unit.end; ++at) {
      const Row& row = data.rows[at];
      const int kind =
          row.sight == Sight::kVisit ? shared.kinds[row.planned] : -1;
      if (kind != last_kind) close_run();
      last_kind = kind;
      if (row.sight == Sight::kStart) history = row.record;
      if (kind < 0) continue;
      run.push_back({history, row.record});
      history = process.after(history, row.record);
    }
    close_run();
  }
}

void LongerLags::add(const Process& process, const Plan& plan,
                     Predictor& predictor, ResidualTable& table) {
  chances_.clear();
  for (int kind = 0; kind < n_kinds_; ++kind) {
    add_powers(process, plan, predictor, kind);
  }
  for (std::size_t at = 0; at < counts_.size(); ++at) {
    if (counts_[at] == 0) continue;
    const std::size_t cell = at % size_;
    table.add(static_cast<int>(at / size_ % lags_.size()),
              static_cast<int>(cell / n_states_), static_cast<int>(cell),
              &chances_[at - cell % n_states_], std::exchange(counts_[at], 0));
  }
}

}  // namespace ergodic
