// The marginals of SOMCOT's coupling for sparse chains P and Q, term by term.
#pragma once

#include "core/support/dense.h"
#include "core/transport/somcot/coupling_tables.h"
#include "core/transport/somcot/kernels.h"

namespace ergodic {

// Takes one exponential for each of the cells(P) cells(Q) pairs of moves. The
// inner loops run over all the cells of Q, because its rows may be very short.
class SupportLoop final : public TermSummer {
 public:
  SupportLoop(const ChainPair& chains, const RunKernels& kernels);

  void begin(const CouplingTables&) override { landed_.setZero(); }
  double prepare(int x, const CouplingTables& logs, double level) override;
  void add(int x, double level, CouplingTables& marginals) override;
  void rescale(double factor) override { landed_ *= factor; }
  void end(std::vector<double>& to) override {
    std::copy_n(landed_.data(), to.size(), to.begin());
  }

 private:
  const ChainPair& chains_;
  const RunKernels& kernels_;
  // The state that each cell of Q leaves.
  std::vector<int> origins_;
  // A row for each move out of x, and a column for each cell of Q.
  std::vector<double> terms_;
  Vector landed_;
};

}  // namespace ergodic
