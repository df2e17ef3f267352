#include "core/solve/kemeny.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/chain/dense_rows.h"
#include "core/solve/exit_system.h"
#include "core/solve/hitting_pairs.h"
#include "core/solve/ordering.h"
#include "core/solve/sparse_gth.h"
#include "core/solve/stationary.h"

namespace ergodic {
namespace {

// `mass` is stationary, and leaves out the exit of `system`.
template <typename Real>
std::optional<double> by_trace(const ExitSystem& system,
                               const FillPattern& pattern,
                               const ExtendedVector& mass,
                               const SolverSettings& settings) {
  const double bytes = SparseGth<Real>::kEntryBytes + 2 * sizeof(double);
  if (bytes * static_cast<double>(pattern.offsets.back()) >
      settings.max_bytes) {
    return std::nullopt;
  }
  const SparseGth<Real> gth(system, pattern, settings.execution);
  if (!gth.in_range()) return std::nullopt;
  const ExtendedVector times = gth.solve(ExtendedVector(mass.size(), 1.0));
  ExtendedRange mean;
  for (std::size_t i = 0; i < mass.size(); ++i) mean += mass[i] * times[i];
  const double constant = gth.inverse_trace(settings.execution) - mean.value();
  return std::isfinite(constant) ? constant : HUGE_VAL;
}

std::optional<double> sparse_kemeny(const SparseRows& chain, double max_work,
                                    const SolverSettings& settings) {
  Stationary stationary = irreducible_stationary(chain, settings);
  if (!stationary.report.converged) return std::nullopt;
  const int exit = heaviest_state(stationary.mass);
  std::vector<int> others = first_states(chain.n_states());
  others.erase(others.begin() + exit);
  stationary.mass.erase(stationary.mass.begin() + exit);

  const ExitSystem system = confine(chain, others);
  const SparseRows graph = undirected_graph(system.rates);
  const double max_entries =
      settings.max_bytes / SparseGth<double>::kEntryBytes;
  std::optional<FillPattern> pattern =
      find_fill(graph, first_states(graph.n_states()), 50.0 * chain.n_cells(),
                max_entries);
  if (!pattern) {
    pattern = find_fill(
        graph,
        minimum_degree_order(graph).value_or(first_states(graph.n_states())),
        max_work, max_entries);
  }
  if (!pattern) return std::nullopt;
  const std::optional<double> constant =
      by_trace<double>(system, *pattern, stationary.mass, settings);
  return constant ? constant
                  : by_trace<ExtendedRange>(system, *pattern, stationary.mass,
                                            settings);
}

}  // namespace

std::optional<double> kemeny_constant(const SparseRows& chain,
                                      const SolverSettings& settings) {
  const double n = chain.n_states();
  if (n == 1) return 0.0;
  // A dense multiply-add costs about a twentieth of one on sparse rows.
  const double dense_work = n * n * n / 20;
  const double most = settings.max_elimination_work;
  const bool dense_fits = 36 * n * n <= settings.max_bytes;
  if (16.0 * chain.n_cells() < n * n) {
    const std::optional<double> constant = sparse_kemeny(
        chain, dense_fits ? std::min(dense_work, most) : most, settings);
    if (constant || !dense_fits) return constant;
  }
  const double constant =
      dense_fits ? dense_kemeny(rows_to_matrix(chain), settings.execution)
                 : NAN;
  return std::isnan(constant) ? sparse_kemeny(chain, most, settings) : constant;
}

}  // namespace ergodic
