#include "core/transport/somcot/extended_loop.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ergodic {
namespace {

// The logarithm of a move that does not exist. Sums of a few such powers of two
// are still whole numbers in a double.
constexpr double kAbsent = -1e14;

int padded(int size) { return (size + 3) / 4 * 4; }

// Writes `shift` plus one pair's `logs` at their columns of a padded `row`.
void spread(const SparseRows& chain, int state, const double* logs,
            double shift, double* row) {
  const int size = chain.size(state);
  const int* columns = &chain.columns[chain.begin(state)];
  std::fill_n(row, padded(chain.n_states()), kAbsent);
  for (int i = 0; i < size; ++i) row[columns[i]] = logs[i] + shift;
}

void collect(const SparseRows& chain, int state, const Vector& sums,
             double* moves) {
  const int size = chain.size(state);
  const int* columns = &chain.columns[chain.begin(state)];
  for (int i = 0; i < size; ++i) moves[i] = sums[columns[i]];
}

}  // namespace

ExtendedLoop::ExtendedLoop(const ChainPair& chains, const RunKernels& kernels)
    : chains_(chains),
      kernels_(kernels),
      landed_(padded(chains.x.n_states()), padded(chains.y.n_states())),
      x_sums_(landed_.rows()),
      y_sums_(landed_.cols()) {
  const auto split = [](Eigen::Index rows, Eigen::Index columns) {
    return Split{Matrix(rows, columns), Matrix(rows, columns)};
  };
  x_moves_ = split(chains.y.n_states(), landed_.rows());
  y_moves_ = split(chains.y.n_states(), landed_.cols());
  landing_ = split(landed_.rows(), landed_.cols());
}

void ExtendedLoop::begin(const CouplingTables& logs) {
  const int n = chains_.x.n_states();
  const int m = chains_.y.n_states();
  landing_.fractions.setConstant(kAbsent);
  landing_.fractions.topLeftCorner(n, m) =
      Eigen::Map<const Matrix>(logs.to.data(), n, m);
  kernels_.split_exponents(landing_.fractions.data(), landed_.size(),
                           landing_.powers.data());
  landed_.setZero();
}

ExtendedTable ExtendedLoop::table(int y) const {
  return {x_moves_.row(y), y_moves_.row(y), landing_.row(0),
          static_cast<int>(landed_.rows()), static_cast<int>(landed_.cols())};
}

double ExtendedLoop::prepare(int x, const std::vector<int>& states,
                             const CouplingTables& logs) {
  double top = -std::numeric_limits<double>::infinity();
  for (const int y : states) {
    double* x_row = &x_moves_.fractions(y, 0);
    double* y_row = &y_moves_.fractions(y, 0);
    spread(chains_.x, x, &logs.x_moves[x_moves_at(chains_, x, y)],
           logs.from[chains_.pair(x, y)], x_row);
    spread(chains_.y, y, &logs.y_moves[y_moves_at(chains_, x, y)], 0, y_row);
    kernels_.split_exponents(x_row, landed_.rows(), &x_moves_.powers(y, 0));
    kernels_.split_exponents(y_row, landed_.cols(), &y_moves_.powers(y, 0));
    top = std::max(top, kernels_.greatest_power(table(y)));
  }
  return top * kLog2;
}

void ExtendedLoop::add(int x, const std::vector<int>& states, double level,
                       CouplingTables& marginals) {
  const double power = std::nearbyint(-level / kLog2);
  const double weight = std::exp(-level - power * kLog2);
  for (const int y : states) {
    kernels_.sum_table(table(y), weight, power,
                       {x_sums_.data(), y_sums_.data(), landed_.data()});
    collect(chains_.x, x, x_sums_,
            &marginals.x_moves[x_moves_at(chains_, x, y)]);
    collect(chains_.y, y, y_sums_,
            &marginals.y_moves[y_moves_at(chains_, x, y)]);
    marginals.from[chains_.pair(x, y)] = x_sums_.sum();
  }
}

}  // namespace ergodic
