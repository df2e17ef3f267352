#include "core/transport/exact/short_plans.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "core/support/simd.h"
#include "core/transport/exact/short_simplex.h"
#include "core/transport/exact/short_system.h"
#include "core/transport/exact/simplex.h"

namespace ergodic {
namespace {

template <int N>
class ShortPlans final : public Policy {
 public:
  ShortPlans(const ChainPair& chains, Instructions instructions)
      : chains_(chains),
        instructions_(instructions),
        bases_(new Basis[chains.n_pairs()]),
        system_(chains.n_pairs(), chains.gamma) {
    for (int x = 0; x < chains.x.n_states(); ++x) {
      sources_.push_back(Problem::make_side(chains.x, x, false));
    }
    for (int y = 0; y < chains.y.n_states(); ++y) {
      sinks_.push_back(Problem::make_side(chains.y, y, true));
    }
  }

  bool improve(std::vector<double>& values, const Execution& execution,
               std::vector<double>& expected) override {
    for (double& value : values) {
      const auto units = static_cast<std::int64_t>(value / kCostUnit);
      value = static_cast<double>(units) * kCostUnit;
    }
    const Execution shared = sweep_execution(chains_, execution);
    std::vector<std::vector<double>> landings(std::max(shared.threads, 1));
    std::atomic<bool> changed{false};
    parallel_for(sources_.size(), shared,
                 [&](std::size_t task, const Worker& worker) {
                   const int x = static_cast<int>(task);
                   std::vector<double>& landing = landings[worker.id];
                   landing.resize(sinks_.size() * kSide, kBarred);
                   for (int y = 0; y < chains_.y.n_states(); ++y) {
                     gather(x, y, values, landing.data());
                   }
                   if (improve_state(x, landing.data(), expected.data())) {
                     changed = true;
                   }
                 });
    started_ = true;
    return changed;
  }

  void write_system(SplitSystem& system) const override {
    system.reset(chains_.n_pairs(),
                 n_x_moves(chains_) + n_y_moves(chains_) - chains_.n_pairs());
    for (int x = 0; x < chains_.x.n_states(); ++x) {
      for (int y = 0; y < chains_.y.n_states(); ++y) {
        const Problem problem{sources_[x], sinks_[y]};
        const int from = chains_.pair(x, y);
        for (int k = 0; k < Problem::kRoutes; ++k) {
          const int cell = static_cast<int>(bases_[from].cell(k));
          const bool padding = cell % kSide >= chains_.x.size(x) ||
                               cell / kSide >= chains_.y.size(y);
          if (padding) continue;
          system.add(from, target_of(problem, cell),
                     problem.chance(bases_[from].cut(k)));
        }
      }
    }
    system.finish(chains_.gamma);
  }

  bool correct(const std::vector<double>& next, double target,
               const Execution& execution,
               std::vector<double>& values) override {
    return system_.correct(next, target, execution, values);
  }

  void potentials(int x, int y, const std::vector<double>& values,
                  std::vector<double>& result) override {
    landing_.resize(sinks_.size() * kSide, kBarred);
    for (const int to : sinks_[y].to) gather(x, to, values, landing_.data());
    ShortSimplex<N, Double2> simplex;
    simplex.open(sinks_[y], landing_.data(), bases_[chains_.pair(x, y)]);
    result.clear();
    for (int i = 0; i < chains_.x.size(x); ++i) {
      result.push_back(simplex.potential(i));
    }
    for (int j = 0; j < chains_.y.size(y); ++j) {
      result.push_back(simplex.potential(kSide + j));
    }
  }

 private:
  using Problem = ShortProblem<N>;
  using Basis = typename Problem::Basis;
  using Side = typename Problem::Side;
  static constexpr int kSide = Problem::kSide;
  static constexpr int kBatch = 50;

  // Copies what it costs to land on `y` with each move of `x`.
  void gather(int x, int y, const std::vector<double>& values,
              double* landing) const {
#pragma GCC unroll 16
    for (int i = 0; i < N; ++i) {
      landing[y * kSide + i] = values[chains_.pair(sources_[x].to[i], y)];
    }
  }

  int target_of(const Problem& problem, unsigned cell) const {
    return chains_.pair(problem.sources.to[cell % kSide],
                        problem.sinks.to[cell / kSide]);
  }

  // Improves the plans of `x` with `count` states from `first` on. Each step of
  // one problem waits for the last, so the problems take their steps in turn.
  template <typename Lanes>
  [[gnu::always_inline]] bool improve_batch(int x, int first, int count,
                                            const double* landing,
                                            double* expected) {
    const int first_pair = chains_.pair(x, first);
    Basis* const bases = &bases_[first_pair];
    const Side& sources = sources_[x];
    const Side* const sinks = &sinks_[first];
    std::array<ShortSimplex<N, Lanes>, kBatch> simplexes;
    std::array<int, kBatch> open;
    for (int i = 0; i < count && !started_; ++i) {
      Problem{sources, sinks[i]}.start(bases[i]);
    }
    for (int i = 0; i < count; ++i) {
      simplexes[i].open(sinks[i], landing, bases[i]);
      open[i] = i;
    }
    std::array<int, kBatch> changed = open;
    int n_changed = started_ ? -1 : count;
    for (int n_open = count; n_open > 0;) {
      int kept = 0;
      for (int place = 0; place < n_open; ++place) {
        const int i = open[kept] = open[place];
        kept += simplexes[i].price(kSlack);
      }
      n_open = kept;
      if (n_changed < 0) {
        changed = open;
        n_changed = n_open;
      }
      for (int place = 0; place < n_open; ++place) {
        const int i = open[place];
        simplexes[i].pivot({sources, sinks[i]}, bases[i]);
      }
    }
    for (int i = 0; i < count; ++i) {
      expected[first_pair + i] = simplexes[i].cost({sources, sinks[i]});
    }
    for (int place = 0; place < n_changed; ++place) {
      const int i = changed[place];
      const Problem problem{sources, sinks[i]};
      system_.set_row(first_pair + i, [&](int k, int& to, double& chance) {
        to = target_of(problem, bases[i].cell(k));
        chance = static_cast<double>(problem.flow(bases[i].cut(k))) /
                 Problem::kTotal;
      });
    }
    return n_changed > 0;
  }

  // Improves the plans of all the pairs that hold `x`.
  template <typename Lanes>
  [[gnu::always_inline]] bool improve_with(int x, const double* landing,
                                           double* expected) {
    bool changed = false;
    for (int y = 0, m = chains_.y.n_states(); y < m; y += kBatch) {
      changed |= improve_batch<Lanes>(x, y, std::min(kBatch, m - y), landing,
                                      expected);
    }
    return changed;
  }

#ifdef ERGODIC_AVX2
  ERGODIC_AVX2 bool improve_avx2(int x, const double* landing,
                                 double* expected) {
    using Double4 = double __attribute__((vector_size(32)));
    return improve_with<Double4>(x, landing, expected);
  }
#endif

  bool improve_state(int x, const double* landing, double* expected) {
#ifdef ERGODIC_AVX2
    if (instructions_ == Instructions::kAvx2) {
      return improve_avx2(x, landing, expected);
    }
#endif
    return improve_with<Double2>(x, landing, expected);
  }

  const ChainPair& chains_;
  [[maybe_unused]] Instructions instructions_;
  std::vector<Side> sources_, sinks_;
  std::unique_ptr<Basis[]> bases_;
  ShortSystem<Problem::kRoutes> system_;
  std::vector<double> landing_;
  bool started_ = false;
};

int longest_row(const SparseRows& chain) {
  int longest = 0;
  for (int state = 0; state < chain.n_states(); ++state) {
    longest = std::max(longest, chain.size(state));
  }
  return longest;
}

template <int N>
std::unique_ptr<Policy> padded_to(const ChainPair& chains,
                                  Instructions instructions) {
  // Padding at most doubles the nodes.
  const std::size_t nodes = n_x_moves(chains) + n_y_moves(chains);
  if (nodes < std::size_t{N} * chains.n_pairs()) return nullptr;
  return std::make_unique<ShortPlans<N>>(chains, instructions);
}

}  // namespace

std::unique_ptr<Policy> short_plans(const ChainPair& chains,
                                    Instructions instructions) {
  const int longest = std::max(longest_row(chains.x), longest_row(chains.y));
  if (longest <= 2) return padded_to<2>(chains, instructions);
  if (longest <= 4) return padded_to<4>(chains, instructions);
  if (longest <= 5) return padded_to<5>(chains, instructions);
  if (longest <= 8) return padded_to<8>(chains, instructions);
  return nullptr;
}

}  // namespace ergodic
