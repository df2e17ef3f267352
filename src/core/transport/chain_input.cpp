#include "core/transport/chain_input.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "core/random/binomial.h"
#include "core/support/dense.h"

namespace ergodic {
namespace {

// Newton's method usually needs about ten. This only ends one that is stuck.
constexpr int kNewtonSteps = 200;
// With fewer moves, a whole fit is too quick to need interrupting.
constexpr std::size_t kMovesForPolling = 1000;

double sum_cells(const SparseRows& table, int begin, int end) {
  return std::accumulate(table.values.begin() + begin,
                         table.values.begin() + end, 0.0);
}

SparseRows with_self_loops(const SparseRows& counts) {
  SparseRows filled;
  for (int state = 0; state < counts.n_states(); ++state) {
    for (int cell = counts.begin(state); cell < counts.end(state); ++cell) {
      filled.add(counts.columns[cell], counts.values[cell]);
    }
    if (counts.size(state) == 0) filled.add(state, 1);
    filled.close_row();
  }
  return filled;
}

// The counted moves that the start leads to. Their states are renumbered in
// the order of discovery, so the start is state 0.
struct Moves {
  struct Move {
    int from;
    int to;
    int cell;
    double count;
  };
  std::vector<Move> all;
  int n_states = 0;
  double total = 0;
};

Moves reachable_moves(const SparseRows& counts, int start) {
  Moves moves;
  std::vector<int> number(counts.n_states(), -1);
  std::vector<int> found{start};
  number[start] = 0;
  for (int from = 0; from < static_cast<int>(found.size()); ++from) {
    const int state = found[from];
    for (int cell = counts.begin(state); cell < counts.end(state); ++cell) {
      const int to = counts.columns[cell];
      if (number[to] < 0) {
        number[to] = static_cast<int>(found.size());
        found.push_back(to);
      }
      moves.all.push_back({from, number[to], cell, counts.values[cell]});
      moves.total += counts.values[cell];
    }
  }
  moves.n_states = static_cast<int>(found.size());
  return moves;
}

// The multipliers are 1 / (1 - gamma) + v, so that no digits cancel in this
// divisor, u(from) - gamma u(to), when gamma is near 1.
double divisor(const Moves::Move& move, const Vector& v, double gamma) {
  return 1 + v[move.from] - gamma * v[move.to];
}

double objective(const Moves& moves, const Vector& v, double gamma) {
  double value = (1 - gamma) * moves.total * v[0];
  for (const Moves::Move& move : moves.all) {
    const double by = divisor(move, v, gamma);
    if (!(by > 0)) return std::numeric_limits<double>::infinity();
    value -= move.count * std::log(by);
  }
  return value;
}

// The Newton step for `gradient`, where each move adds its entry of
// `curvatures` times the square of its divisor's change. Conjugate gradients
// need no factor of the Hessian, which would fill in on a large sparse chain.
// Every iterate is a direction of descent, so stopping early is safe. Eigen's
// solver needs the Hessian assembled at every step, which made the whole fit 6%
// to 52% slower.
Vector newton_step(const Moves& moves, const std::vector<double>& curvatures,
                   double gamma, Vector gradient, const Execution& execution) {
  Vector diagonal = Vector::Zero(moves.n_states);
  for (std::size_t i = 0; i < curvatures.size(); ++i) {
    const Moves::Move& move = moves.all[i];
    const double out = move.from == move.to ? 1 - gamma : 1;
    diagonal[move.from] += out * out * curvatures[i];
    if (move.from != move.to)
      diagonal[move.to] += gamma * gamma * curvatures[i];
  }
  Vector step = Vector::Zero(moves.n_states);
  Vector direction = gradient.cwiseQuotient(diagonal);
  Vector product(moves.n_states);
  double size = gradient.dot(direction);
  const double enough = 1e-14 * size;
  for (int left = 4 * moves.n_states + 20; left > 0 && size > enough; --left) {
    if (curvatures.size() > kMovesForPolling) execution.report(0);
    product.setZero();
    for (std::size_t i = 0; i < curvatures.size(); ++i) {
      const Moves::Move& move = moves.all[i];
      const double change =
          curvatures[i] * (direction[move.from] - gamma * direction[move.to]);
      product[move.from] += change;
      product[move.to] -= gamma * change;
    }
    const double length = size / direction.dot(product);
    if (!std::isfinite(length) || length <= 0) break;
    step += length * direction;
    gradient -= length * product;
    const double previous = size;
    size = gradient.dot(gradient.cwiseQuotient(diagonal));
    direction =
        gradient.cwiseQuotient(diagonal) + (size / previous) * direction;
  }
  return step;
}

// `gain` becomes twice the log-likelihood that one more step was expected to
// add.
Vector flow_multipliers(const Moves& moves, double gamma,
                        const Execution& execution, double& gain) {
  Vector v = Vector::Zero(moves.n_states);
  std::vector<double> curvatures;
  for (int iteration = 0; iteration < kNewtonSteps; ++iteration) {
    Vector gradient = Vector::Zero(moves.n_states);
    gradient[0] = (1 - gamma) * moves.total;
    curvatures.clear();
    for (const Moves::Move& move : moves.all) {
      const double by = divisor(move, v, gamma);
      const double flow = move.count / by;
      gradient[move.from] -= flow;
      gradient[move.to] += gamma * flow;
      curvatures.push_back(flow / by);
    }
    const Vector step =
        newton_step(moves, curvatures, gamma, gradient, execution);
    gain = gradient.dot(step);
    if (!(gain > 1e-14)) break;
    // The objective is self-concordant, so close to the optimum a full step is
    // safe, though its gain is too small to show.
    const double before = objective(moves, v, gamma);
    double length = 1;
    while (gain > 0.01 && length > 1e-12 &&
           !(objective(moves, v - length * step, gamma) <=
             before - 0.25 * length * gain)) {
      length /= 2;
    }
    if (length <= 1e-12) break;
    v -= length * step;
  }
  return v;
}

// Adds a multinomial draw over some cells of `counts` to the same of `drawn`.
void redraw_cells(const SparseRows& counts, int begin, int end, double scale,
                  Stream& stream, std::vector<double>& drawn) {
  double rest = sum_cells(counts, begin, end);
  auto n = static_cast<std::int64_t>(std::min(std::ceil(rest * scale), 0x1p53));
  for (int cell = begin; cell < end && n > 0; ++cell) {
    const std::int64_t taken =
        draw_binomial(stream, n, std::min(counts.values[cell] / rest, 1.0));
    drawn[cell] = static_cast<double>(taken);
    n -= taken;
    rest -= counts.values[cell];
  }
}

}  // namespace

SparseRows estimate_chain(const ChainInput& input, double gamma,
                          const Execution& execution, bool* converged) {
  SparseRows chain = with_self_loops(input.table);
  double gain = 0;
  if (input.source == Source::kOccupancy) {
    const Moves moves = reachable_moves(chain, input.start);
    const Vector v = flow_multipliers(moves, gamma, execution, gain);
    for (const Moves::Move& move : moves.all) {
      chain.values[move.cell] /= divisor(move, v, gamma);
    }
  }
  // So small a gain is a tenth of a standard error.
  if (converged != nullptr) *converged = gain <= 0.01;
  for (int state = 0; state < chain.n_states(); ++state) {
    const double total = sum_cells(chain, chain.begin(state), chain.end(state));
    for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
      chain.values[cell] /= total;
    }
  }
  return chain;
}

ChainInput resample(const ChainInput& input, double scale, Stream& stream) {
  if (input.source == Source::kChain) return input;
  const SparseRows& counts = input.table;
  std::vector<double> drawn(counts.n_cells(), 0.0);
  if (input.source == Source::kOccupancy) {
    redraw_cells(counts, 0, counts.n_cells(), scale, stream, drawn);
  } else {
    for (int state = 0; state < counts.n_states(); ++state) {
      redraw_cells(counts, counts.begin(state), counts.end(state), scale,
                   stream, drawn);
    }
  }
  ChainInput sample{input.source, {}, input.start};
  for (int state = 0; state < counts.n_states(); ++state) {
    for (int cell = counts.begin(state); cell < counts.end(state); ++cell) {
      if (drawn[cell] > 0) sample.table.add(counts.columns[cell], drawn[cell]);
    }
    sample.table.close_row();
  }
  return sample;
}

}  // namespace ergodic
