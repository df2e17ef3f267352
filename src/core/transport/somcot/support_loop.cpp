#include "core/transport/somcot/support_loop.h"

#include <algorithm>

namespace ergodic {

SupportLoop::SupportLoop(const ChainPair& chains, const RunKernels& kernels)
    : chains_(chains), kernels_(kernels), landed_(chains.n_pairs()) {
  for (int y = 0; y < chains.y.n_states(); ++y) {
    origins_.insert(origins_.end(), chains.y.size(y), y);
  }
  int most_moves = 0;
  for (int x = 0; x < chains.x.n_states(); ++x) {
    most_moves = std::max(most_moves, chains.x.size(x));
  }
  terms_.resize(origins_.size() * most_moves);
}

double SupportLoop::prepare(int x, const CouplingTables& logs,
                            double /*level*/) {
  const SparseRows& p = chains_.x;
  const std::size_t a = p.size(x);
  const std::size_t cells = origins_.size();
  const int* to_y = chains_.y.columns.data();
  const double* from = &logs.from[chains_.pair(x, 0)];
  const double* y_logs = &logs.y_moves[y_moves_at(chains_, x, 0)];
  for (std::size_t i = 0; i < a; ++i) {
    const double* x_logs = &logs.x_moves[x_moves_at(chains_, x, 0) + i];
    const double* to = &logs.to[chains_.pair(p.columns[p.begin(x) + i], 0)];
    double* terms = &terms_[i * cells];
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const std::size_t y = origins_[cell];
      terms[cell] = (from[y] + x_logs[y * a]) + (y_logs[cell] + to[to_y[cell]]);
    }
  }
  return kernels_.greatest(terms_.data(), a * cells);
}

void SupportLoop::add(int x, double level, CouplingTables& marginals) {
  const SparseRows& p = chains_.x;
  const std::size_t a = p.size(x);
  const std::size_t m = chains_.y.n_states();
  const std::size_t cells = origins_.size();
  const int* to_y = chains_.y.columns.data();
  kernels_.exponentiate(terms_.data(), level, a * cells, terms_.data());
  double* from = &marginals.from[chains_.pair(x, 0)];
  double* x_mass = &marginals.x_moves[x_moves_at(chains_, x, 0)];
  double* y_mass = &marginals.y_moves[y_moves_at(chains_, x, 0)];
  std::fill_n(from, m, 0.0);
  std::fill_n(x_mass, a * m, 0.0);
  std::fill_n(y_mass, cells, 0.0);
  for (std::size_t i = 0; i < a; ++i) {
    double* to = &landed_[chains_.pair(p.columns[p.begin(x) + i], 0)];
    const double* terms = &terms_[i * cells];
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const double term = terms[cell];
      x_mass[origins_[cell] * a + i] += term;
      y_mass[cell] += term;
      to[to_y[cell]] += term;
    }
  }
  for (std::size_t cell = 0; cell < cells; ++cell) {
    from[origins_[cell]] += y_mass[cell];
  }
}

}  // namespace ergodic
