#include "core/solve/hitting_pairs.h"

#include <algorithm>
#include <cmath>

#include "core/solve/gth.h"
#include "core/support/product.h"

namespace ergodic {
namespace {

using Eigen::Index;

// Below this many states, threads and polling cost more than they give.
constexpr Index kFewStates = 96;

// A "system" on n states has n + 1 columns: the rates, and then the time that
// each step takes. Any row past the n-th is a start, which is never entered.

struct Range {
  Index first;
  Index size;
};

// A system watched on some of its states.
struct Watched {
  // From each other state: where those are entered, and after how long.
  Matrix entry;
  Matrix system;
};

// The columns `kept` and the last, of some rows of a system.
Matrix kept_columns(const MatrixView& rows, Range kept) {
  Matrix part(rows.rows(), kept.size + 1);
  part << rows.middleCols(kept.first, kept.size), rows.rightCols(1);
  return part;
}

Watched watch(const Matrix& system, Range kept, Range gone,
              const Execution& execution) {
  const Index starts = system.rows() - kept.size - gone.size;
  Watched watched;
  Matrix leaving = kept_columns(system.middleRows(gone.first, gone.size), kept);
  const Gth gth(system.block(gone.first, gone.first, gone.size, gone.size),
                leaving.leftCols(kept.size).rowwise().sum(), execution);
  watched.entry = gth.solve_columns(std::move(leaving), execution);

  watched.system.resize(kept.size + starts, kept.size + 1);
  const auto add_detours = [&](const MatrixView& rows, MatrixSpan into) {
    into << rows.middleCols(kept.first, kept.size), rows.rightCols(1);
    add_product(rows.middleCols(gone.first, gone.size), watched.entry, into);
  };
  for (Index top = 0; top < kept.size; top += 512) {
    const Index height = std::min<Index>(512, kept.size - top);
    execution.report(0);
    add_detours(system.middleRows(kept.first + top, height),
                watched.system.middleRows(top, height));
  }
  if (starts > 0) {
    add_detours(system.bottomRows(starts), watched.system.bottomRows(starts));
  }
  return watched;
}

// Calls solve(kept, gone, execution) for each half of `n` states.
template <typename Solve>
void for_halves(Index n, const Execution& execution, const Solve& solve) {
  const Range halves[] = {{0, n / 2}, {n / 2, n - n / 2}};
  if (n < kFewStates) {
    solve(halves[0], halves[1], Execution{});
    solve(halves[1], halves[0], Execution{});
    return;
  }
  parallel_for(2, execution, [&](std::size_t half, const Worker& worker) {
    solve(halves[half], halves[1 - half],
          Execution{1, [&](double) { worker.checkpoint(); }});
  });
}

void fill_times(const Matrix& system, MatrixSpan times,
                const Execution& execution) {
  if (times.rows() == 1) {
    times(0, 0) = 0;
    return;
  }
  const auto solve = [&](Range kept, Range gone, const Execution& own) {
    const Watched watched = watch(system, kept, gone, own);
    auto inner = times.block(kept.first, kept.first, kept.size, kept.size);
    auto outer = times.block(gone.first, kept.first, gone.size, kept.size);
    fill_times(watched.system, inner, own);
    outer.colwise() = watched.entry.col(kept.size);
    for (Index top = 0; top < gone.size; top += 512) {
      const Index height = std::min<Index>(512, gone.size - top);
      own.report(0);
      add_product(watched.entry.block(top, 0, height, kept.size), inner,
                  outer.middleRows(top, height));
    }
  };
  for_halves(times.rows(), execution, solve);
}

// The sum over states of the time from the start, over the time of return.
double sum_ratios(const Matrix& system, const Execution& execution) {
  const Index n = system.cols() - 1;
  if (!(system.col(n).array() < kLongestSureTime).all()) return NAN;
  if (n == 1) return system(1, 1) / system(0, 1);
  double sums[2] = {};
  for_halves(n, execution, [&](Range kept, Range gone, const Execution& own) {
    const Watched watched = watch(system, kept, gone, own);
    const bool sure =
        (watched.entry.col(kept.size).array() < kLongestSureTime).all();
    sums[kept.first > 0 ? 1 : 0] = sure ? sum_ratios(watched.system, own) : NAN;
  });
  return sums[0] + sums[1];
}

}  // namespace

Matrix pair_times(const Matrix& chain, const Execution& execution) {
  const Index n = chain.rows();
  Matrix system(n, n + 1);
  system << chain, Vector::Ones(n);
  Matrix times(n, n);
  fill_times(system, times, execution);
  return times;
}

double dense_kemeny(const Matrix& chain, const Execution& execution) {
  const Index n = chain.rows();
  Matrix system(n + 1, n + 1);
  system.topRows(n) << chain, Vector::Ones(n);
  // The constant is the same from every start, so take the first state.
  system.row(n).setZero();
  system(n, 0) = 1;
  return sum_ratios(system, execution);
}

Vector worst_hitting_times(const Matrix& chain, const Execution& execution) {
  const Matrix times = pair_times(chain, execution);
  Vector worst(chain.rows());
  for (Index j = 0; j < chain.rows(); ++j) {
    const double returning = 1 + chain.row(j).dot(times.col(j));
    worst[j] = times.col(j).allFinite()
                   ? std::max(returning, times.col(j).maxCoeff())
                   : HUGE_VAL;
  }
  return worst;
}

}  // namespace ergodic
