// The marginals of SOMCOT's coupling for dense chains, by matrix products.
#pragma once

#include "core/transport/somcot/extended_loop.h"

namespace ergodic {

// Takes 3 n^2 m^2 multiply-adds and n m (n + m) exponentials. A pair of states
// whose terms would underflow goes to an ExtendedLoop. The range of the
// logarithms grows with the rounds, so once most pairs have gone there, all do
// from then on.
class Products final : public TermSummer {
 public:
  Products(const ChainPair& chains, const RunKernels& kernels);

  void begin(const CouplingTables& logs) override;
  double prepare(int x, const CouplingTables& logs, double level) override;
  void add(int x, double level, CouplingTables& marginals) override;
  void rescale(double factor) override;
  void end(std::vector<double>& to) override;

 private:
  double multiply(int x, const CouplingTables& logs, double level);
  void add_products(int x, double level, CouplingTables& marginals);
  double spread_row(const SparseRows& chain, int state, const double* logs,
                    double* row) const;
  double collect_row(const SparseRows& chain, int state, const double* row,
                     const double* sums, double weight, double* moves) const;

  const ChainPair& chains_;
  const RunKernels& kernels_;
  ExtendedLoop extended_;
  // The states y that go to that loop with the current x, and the number of
  // pairs that have gone there in this round.
  std::vector<int> extended_states_;
  int n_extended_ = 0;
  bool all_extended_ = false;

  // `landing_` is exp(logs.to - landing_top_), where that is the greatest
  // entry. Multiplied by `arrivals_`, entry by entry, it gives the marginal
  // `to`.
  double landing_top_ = 0;
  Matrix landing_;
  Matrix landing_transposed_;
  Matrix arrivals_;
  // For one x, a row for each y: exp(logs.x_moves) and exp(logs.y_moves) over
  // their greatest entries, and each one's sums over the other chain's move.
  Matrix x_factor_;
  Matrix y_factor_;
  Matrix x_sums_;
  Matrix y_sums_;
  Matrix weighted_;
  // By y: the logarithms of what those leave out, and of the pair's mass.
  Vector scales_;
  Vector masses_;
  Vector weights_;
};

}  // namespace ergodic
