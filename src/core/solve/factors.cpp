#include "core/solve/factors.h"

#include <utility>

#include "core/solve/exit_system.h"
#include "core/solve/gth.h"
#include "core/solve/ordering.h"
#include "core/solve/sparse_gth.h"

namespace ergodic {
namespace {

// How many dense multiply-adds cost as much as one on sparse rows.
constexpr double kDenseAdvantage = 10;

class DenseFactors : public Factors {
 public:
  explicit DenseFactors(Gth gth) : gth_(std::move(gth)) {}
  SolverMethod method() const override {
    return SolverMethod::kDenseElimination;
  }
  ExtendedVector solve(ExtendedVector b) const override {
    return in_doubles_first(
        std::move(b), [this](auto x) { return gth_.solve(std::move(x)); });
  }
  ExtendedVector solve_left(ExtendedVector b) const override {
    return in_doubles_first(
        std::move(b), [this](auto x) { return gth_.solve_left(std::move(x)); });
  }
  Matrix solve_columns(const Matrix& b,
                       const Execution& execution) const override {
    // Polling runs the caller's code, which may set or clear the flags.
    bool tripped = false;
    RangeWatch watch;
    const auto poll = [&](double share_done) {
      tripped = tripped || watch.tripped();
      execution.report(share_done);
      watch = RangeWatch();
    };
    Matrix x = gth_.solve_columns(b, {1, poll});
    if (tripped || watch.tripped()) x = Factors::solve_columns(b, execution);
    return x;
  }

 private:
  template <typename Solve>
  static ExtendedVector in_doubles_first(ExtendedVector b, const Solve& solve) {
    const RangeWatch watch;
    Vector x(b.size());
    for (std::size_t i = 0; i < b.size(); ++i) x[i] = b[i].value();
    x = solve(std::move(x));
    if (watch.tripped()) return solve(std::move(b));
    return ExtendedVector(x.data(), x.data() + x.size());
  }

  Gth gth_;
};

template <typename Real>
class SparseFactors : public Factors {
 public:
  explicit SparseFactors(SparseGth<Real> gth) : gth_(std::move(gth)) {}
  SolverMethod method() const override {
    return SolverMethod::kSparseElimination;
  }
  ExtendedVector solve(ExtendedVector b) const override {
    return gth_.solve(std::move(b));
  }
  ExtendedVector solve_left(ExtendedVector b) const override {
    return gth_.solve_left(std::move(b));
  }

 private:
  SparseGth<Real> gth_;
};

// Null if the matrix is too large, or a number leaves the range of a double.
std::unique_ptr<Factors> factor_dense(const SparseRows& chain,
                                      const std::vector<int>& states,
                                      const SolverSettings& settings) {
  const int n = static_cast<int>(states.size());
  if (8.0 * n * n > settings.max_bytes) return nullptr;
  const std::vector<int> index = indices_within(states, chain.n_states());
  Matrix rates(n, n);
  Vector exits = Vector::Zero(n);
  for (int i = 0; i < n; ++i) {
    rates.row(i).setZero();
    for (int cell = chain.begin(states[i]); cell < chain.end(states[i]);
         ++cell) {
      const int j = index[chain.columns[cell]];
      (j < 0 ? exits[i] : rates(i, j)) += chain.values[cell];
    }
  }
  Gth gth(std::move(rates), std::move(exits), settings.execution);
  if (!gth.in_range()) return nullptr;
  return std::make_unique<DenseFactors>(std::move(gth));
}

template <typename Real>
std::unique_ptr<Factors> factor_sparse_as(const ExitSystem& system,
                                          const FillPattern& pattern,
                                          const SolverSettings& settings) {
  const double entries = static_cast<double>(pattern.offsets.back());
  if (entries * SparseGth<Real>::kEntryBytes > settings.max_bytes) {
    return nullptr;
  }
  SparseGth<Real> gth(system, pattern, settings.execution);
  if (!gth.in_range()) return nullptr;
  return std::make_unique<SparseFactors<Real>>(std::move(gth));
}

std::unique_ptr<Factors> factor_sparse(const ExitSystem& system,
                                       const FillPattern& pattern,
                                       const SolverSettings& settings) {
  auto factors = factor_sparse_as<double>(system, pattern, settings);
  return factors ? std::move(factors)
                 : factor_sparse_as<ExtendedRange>(system, pattern, settings);
}

double dense_work(double n) { return n * n * n / (3 * kDenseAdvantage); }

double max_entries(const SolverSettings& settings) {
  return settings.max_bytes / SparseGth<double>::kEntryBytes;
}

}  // namespace

Matrix Factors::solve_columns(const Matrix& b,
                              const Execution& execution) const {
  Matrix x(b.rows(), b.cols());
  ExtendedVector column(b.rows());
  for (Eigen::Index j = 0; j < b.cols(); ++j) {
    execution.report(static_cast<double>(j) / static_cast<double>(b.cols()));
    for (Eigen::Index i = 0; i < b.rows(); ++i) column[i] = b(i, j);
    column = solve(std::move(column));
    for (Eigen::Index i = 0; i < b.rows(); ++i) x(i, j) = column[i].value();
  }
  return x;
}

std::unique_ptr<Factors> factor_if_cheap(const SparseRows& chain,
                                         const std::vector<int>& states,
                                         const SolverSettings& settings) {
  // Dense elimination of this many states takes a fraction of a second.
  constexpr double kSmall = 2000;
  const double n = static_cast<double>(states.size());
  double cells = 0;
  for (const int state : states) cells += chain.size(state);
  const bool dense = 16 * cells >= n * n;
  if (dense) {
    if (auto factors = factor_dense(chain, states, settings)) return factors;
  }

  const ExitSystem system = confine(chain, states);
  const SparseRows graph = undirected_graph(system.rates);
  const std::vector<int> order = first_states(graph.n_states());
  if (const auto banded =
          find_fill(graph, order, 50 * cells, max_entries(settings))) {
    return factor_sparse(system, *banded, settings);
  }
  if (!dense && n > kSmall) return nullptr;
  if (!dense) {
    if (auto factors = factor_dense(chain, states, settings)) return factors;
  }
  // Doubles were too narrow, and only the sparse form can use ExtendedRange.
  const auto full = find_fill(graph, order, HUGE_VAL, max_entries(settings));
  return full ? factor_sparse_as<ExtendedRange>(system, *full, settings)
              : nullptr;
}

std::unique_ptr<Factors> factor_if_affordable(const SparseRows& chain,
                                              const std::vector<int>& states,
                                              const SolverSettings& settings) {
  const ExitSystem system = confine(chain, states);
  const SparseRows graph = undirected_graph(system.rates);
  std::optional<FillPattern> pattern;
  if (auto order = minimum_degree_order(graph)) {
    pattern = find_fill(graph, std::move(*order), settings.max_elimination_work,
                        max_entries(settings));
  }
  if (dense_work(graph.n_states()) <
      (pattern ? pattern->work : settings.max_elimination_work)) {
    if (auto factors = factor_dense(chain, states, settings)) return factors;
  }
  return pattern ? factor_sparse(system, *pattern, settings) : nullptr;
}

}  // namespace ergodic
