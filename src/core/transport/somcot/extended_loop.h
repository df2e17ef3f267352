// The marginals of SOMCOT's coupling for dense chains, in extended-range
// arithmetic. Products turns to it where doubles would underflow.
#pragma once

#include "core/support/dense.h"
#include "core/transport/somcot/coupling_tables.h"
#include "core/transport/somcot/kernels.h"

namespace ergodic {

// The three factors of a term can each leave the range of a double while their
// product is near 1. So each is split once into a fraction and a power of two,
// and a term then takes a few multiplications and no exponential. The members
// are those of a TermSummer, for the states y that the caller lists.
class ExtendedLoop {
 public:
  ExtendedLoop(const ChainPair& chains, const RunKernels& kernels);

  void begin(const CouplingTables& logs);
  double prepare(int x, const std::vector<int>& states,
                 const CouplingTables& logs);
  void add(int x, const std::vector<int>& states, double level,
           CouplingTables& marginals);
  // What has landed on each pair, with padding after the last row and column.
  Matrix& landed() { return landed_; }

 private:
  struct Split {
    Matrix fractions;
    Matrix powers;

    ExtendedRun row(int i) const { return {&fractions(i, 0), &powers(i, 0)}; }
  };

  ExtendedTable table(int y) const;

  const ChainPair& chains_;
  const RunKernels& kernels_;
  // For one x, the first two have a row for each y.
  Split x_moves_;
  Split y_moves_;
  Split landing_;
  Matrix landed_;
  Vector x_sums_;
  Vector y_sums_;
};

}  // namespace ergodic
