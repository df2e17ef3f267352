#include "core/solve/sparse_gth.h"

#include <cstdint>
#include <type_traits>
#include <utility>

namespace ergodic {
namespace {

// True if the next four turns from `at` are consecutive and touch the same
// later turns, apart from each other.
bool starts_run_of_four(const FillPattern& pattern, const int* at,
                        const int* end) {
  if (end - at < 4) return false;
  const std::vector<std::size_t>& offsets = pattern.offsets;
  for (int i = 0; i < 3; ++i) {
    const int k = at[i];
    if (at[i + 1] != k + 1 || pattern.parent[k] != k + 1 ||
        offsets[k + 1] - offsets[k] != offsets[k + 2] - offsets[k + 1] + 1) {
      return false;
    }
  }
  return true;
}

}  // namespace

template <typename Real>
SparseGth<Real>::SparseGth(const ExitSystem& system, const FillPattern& pattern,
                           const Execution& execution)
    : state_at_(pattern.state_at),
      offsets_(pattern.offsets),
      later_(offsets_.back()),
      rates_in_(offsets_.back()),
      chances_out_(offsets_.back()),
      pivots_(state_at_.size()) {
  list_later_turns(pattern);
  const SparseRows& rates = system.rates;
  const int n = rates.n_states();
  std::vector<Real> row(n);
  std::vector<Real> exits(n);
  std::vector<std::size_t> next(offsets_);
  TreeReach reach(n);
  double entries_done = 0;
  RangeWatch watch;
  for (int turn = 0; turn < n; ++turn) {
    const int state = state_at_[turn];
    for (int cell = rates.begin(state); cell < rates.end(state); ++cell) {
      row[pattern.turn_of[rates.columns[cell]]] = rates.values[cell];
    }
    Real exit = system.exits[state];
    reach.find(pattern, turn);
    for (const int* at = reach.begin(); at != reach.end();) {
      Real taken[4];
      const int run = starts_run_of_four(pattern, at, reach.end()) ? 4 : 1;
      if (run == 4) {
        pass_on_four(*at, taken, row.data());
      } else {
        taken[0] = std::exchange(row[*at], Real());
        pass_on(*at, taken[0], row.data());
      }
      for (int i = 0; i < run; ++i, ++at) {
        rates_in_[next[*at]++] = taken[i];
        exit += taken[i] * exits[*at];
      }
    }
    row[turn] = Real();

    Real pivot = exit;
    for (std::size_t p = offsets_[turn]; p < offsets_[turn + 1]; ++p) {
      pivot += row[later_[p]];
    }
    if (ExtendedRange(pivot).is_zero()) return;
    for (std::size_t p = offsets_[turn]; p < offsets_[turn + 1]; ++p) {
      chances_out_[p] = std::exchange(row[later_[p]], Real()) / pivot;
    }
    pivots_[turn] = pivot;
    exits[turn] = exit / pivot;

    entries_done += static_cast<double>(reach.end() - reach.begin());
    if (turn % 64 == 63 || turn == n - 1) {
      if (std::is_same_v<Real, double> && watch.tripped()) return;
      execution.report(entries_done / static_cast<double>(later_.size() + 1));
      watch = RangeWatch();
    }
  }
  in_range_ = true;
}

template <typename Real>
void SparseGth<Real>::list_later_turns(const FillPattern& pattern) {
  const int n = static_cast<int>(state_at_.size());
  std::vector<std::size_t> next(offsets_);
  TreeReach reach(n);
  for (int turn = 0; turn < n; ++turn) {
    reach.find(pattern, turn);
    for (const int k : reach) later_[next[k]++] = turn;
  }
}

// Spreads `rate`, the rate into a removed turn, over that turn's successors.
template <typename Real>
void SparseGth<Real>::pass_on(int turn, Real rate, Real* row) const {
  for (std::size_t p = offsets_[turn]; p < offsets_[turn + 1]; ++p) {
    row[later_[p]] += rate * chances_out_[p];
  }
}

// The same for a run of four turns, with a quarter of the scattered writes.
// Their rates are moved from `row` to `rates`.
template <typename Real>
void SparseGth<Real>::pass_on_four(int turn, Real* rates, Real* row) const {
  const Real* laws[4];
  for (int i = 0; i < 4; ++i) {
    rates[i] = std::exchange(row[turn + i], Real());
    laws[i] = chances_out_.data() + offsets_[turn + i];
    for (int j = i + 1; j < 4; ++j) row[turn + j] += rates[i] * *laws[i]++;
  }
  const Real a = rates[0], b = rates[1], c = rates[2], d = rates[3];
  const int* later = later_.data() + offsets_[turn + 3];
  const std::size_t size = offsets_[turn + 4] - offsets_[turn + 3];
  for (std::size_t p = 0; p < size; ++p) {
    row[later[p]] +=
        (a * laws[0][p] + b * laws[1][p]) + (c * laws[2][p] + d * laws[3][p]);
  }
}

template <typename Real>
ExtendedVector SparseGth<Real>::by_turn(const ExtendedVector& by_state) const {
  ExtendedVector result(by_state.size());
  for (std::size_t k = 0; k < result.size(); ++k) {
    result[k] = by_state[state_at_[k]];
  }
  return result;
}

template <typename Real>
ExtendedVector SparseGth<Real>::by_state(const ExtendedVector& by_turn) const {
  ExtendedVector result(by_turn.size());
  for (std::size_t k = 0; k < result.size(); ++k) {
    result[state_at_[k]] = by_turn[k];
  }
  return result;
}

template <typename Real>
ExtendedVector SparseGth<Real>::solve(ExtendedVector b) const {
  b = by_turn(b);
  for (std::size_t k = 0; k < b.size(); ++k) {
    b[k] = b[k] / pivots_[k];
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      b[later_[p]] += rates_in_[p] * b[k];
    }
  }
  for (std::size_t k = b.size(); k-- > 0;) {
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      b[k] += chances_out_[p] * b[later_[p]];
    }
  }
  return by_state(b);
}

template <typename Real>
ExtendedVector SparseGth<Real>::solve_left(ExtendedVector b) const {
  b = by_turn(b);
  for (std::size_t k = 0; k < b.size(); ++k) {
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      b[later_[p]] += b[k] * chances_out_[p];
    }
  }
  for (std::size_t k = b.size(); k-- > 0;) {
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      b[k] += b[later_[p]] * rates_in_[p];
    }
    b[k] = b[k] / pivots_[k];
  }
  return by_state(b);
}

template <typename Real>
double SparseGth<Real>::inverse_trace(const Execution& execution) const {
  const auto plain = [](Real x) { return ExtendedRange(x).value(); };
  const std::size_t n = pivots_.size();
  // The inverse from each turn to its later ones, back from them, and to
  // itself.
  std::vector<double> onward(later_.size());
  std::vector<double> back(later_.size());
  std::vector<double> own(n);
  // By later turn of the present one: its entry, and the factors there.
  struct Neighbour {
    std::size_t entry = SIZE_MAX;
    double out = 0;
    double in = 0;
  };
  std::vector<Neighbour> near(n);
  double trace = 0;
  for (std::size_t k = n; k-- > 0;) {
    if (k % 64 == 0) execution.report(1 - static_cast<double>(k) / n);
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      near[later_[p]] = {p, plain(chances_out_[p]),
                         plain(rates_in_[p] / pivots_[k])};
    }
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      const int turn = later_[p];
      const Neighbour a = near[turn];
      onward[p] += a.out * own[turn];
      back[p] += own[turn] * a.in;
      for (std::size_t q = offsets_[turn]; q < offsets_[turn + 1]; ++q) {
        const Neighbour& b = near[later_[q]];
        if (b.entry >= offsets_[k + 1]) continue;
        onward[b.entry] += a.out * onward[q];
        onward[p] += b.out * back[q];
        back[p] += onward[q] * b.in;
        back[b.entry] += back[q] * a.in;
      }
    }
    own[k] = 1 / plain(pivots_[k]);
    for (std::size_t p = offsets_[k]; p < offsets_[k + 1]; ++p) {
      own[k] += near[later_[p]].out * back[p];
    }
    trace += own[k];
  }
  return trace;
}

template class SparseGth<double>;
template class SparseGth<ExtendedRange>;

}  // namespace ergodic
