#include "core/spectrum/normal.h"

#include <cmath>
#include <vector>

#include "core/chain/reversal.h"

namespace ergodic {
namespace {

// The stationary distribution of a large chain is known to about 1e-12.
constexpr double kCommuting = 1e-11;

// P - I. Its diagonal comes last in each row, and is found without subtraction.
SparseRows generator(const SparseRows& chain) {
  SparseRows rows;
  for (int from = 0; from < chain.n_states(); ++from) {
    double leaving = 0;
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      if (chain.columns[cell] == from) continue;
      rows.add(chain.columns[cell], chain.values[cell]);
      leaving += chain.values[cell];
    }
    rows.add(from, -leaving);
    rows.close_row();
  }
  return rows;
}

bool commute(const SparseRows& a, const SparseRows& b, double max_work,
             const Execution& execution) {
  // For one row of a b - b a: each entry, and the size of its terms.
  std::vector<double> difference(a.n_states(), 0.0);
  std::vector<double> size(a.n_states(), 0.0);
  std::vector<int> touched;
  double work = 0;
  for (int from = 0; from < a.n_states(); ++from) {
    execution.report(0);
    const auto add = [&](const SparseRows& x, const SparseRows& y, int sign) {
      for (int first = x.begin(from); first < x.end(from); ++first) {
        const int via = x.columns[first];
        work += y.size(via);
        for (int second = y.begin(via); second < y.end(via); ++second) {
          const int to = y.columns[second];
          const double term = x.values[first] * y.values[second];
          if (size[to] == 0) touched.push_back(to);
          difference[to] += sign * term;
          size[to] += std::abs(term);
        }
      }
    };
    add(a, b, 1);
    add(b, a, -1);
    for (const int to : touched) {
      if (std::abs(difference[to]) > kCommuting * size[to]) return false;
      difference[to] = size[to] = 0;
    }
    touched.clear();
    // Going by the rows so far, to give up on a dense chain at once.
    if (work / (from + 1) * a.n_states() > max_work) return false;
  }
  return true;
}

}  // namespace

bool is_normal(const SparseRows& chain, const ExtendedVector& stationary,
               double max_work, const Execution& execution) {
  const SparseRows reversal = time_reversal(chain, stationary);
  // In exact arithmetic one test would do. But any chain near the identity
  // passes the first to rounding, and any near a permutation the second.
  return commute(chain, reversal, max_work / 2, execution) &&
         commute(generator(chain), generator(reversal), max_work / 2,
                 execution);
}

}  // namespace ergodic
