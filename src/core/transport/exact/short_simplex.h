// The transport simplex for at most eight sources and eight sinks, in exact
// arithmetic and almost without branches.
//
// A basis is a spanning tree, and each of its routes is kept with its *cut*:
// the set of nodes that stay with the route's source when the route is removed.
// Everything follows from the cuts, with no walk along the tree.
// - A route's flow is the supply in its cut, less the demand there.
// - A node's potential is the total cost of the routes whose cuts hold it.
// - A new route closes a cycle with those whose cuts hold just one of its ends.
//   They lose mass if that end is the source.
// - A pivot changes those cuts by their symmetric difference with the cut of
//   the route that leaves.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/chain/sparse_rows.h"
#include "core/support/simd.h"

namespace ergodic {

// Costs are multiples of this in [0, 1], so that no potential or reduced cost
// is ever rounded.
constexpr double kCostUnit = 0x1p-48;

// The cost of a route from a SIMD lane past the last source. No potential is so
// low that it offers a saving.
constexpr double kBarred = 0x1p30;

// A problem has exactly N sources and N sinks. Shorter rows are padded.
template <int N>
struct ShortProblem {
  static constexpr int kRoutes = 2 * N - 1;
  // The room for one side. In a cut, sinks follow this many bits of sources.
  static constexpr int kSide = N <= 4 ? 4 : 8;
  static constexpr int kBlocks = kSide / 4;
  static constexpr int kAllNodes = ((1 << N) - 1) * (1 + (1 << kSide));
  // Masses are whole numbers. Their lowest four bits are free, the next four
  // hold a perturbation, and the rest count grains of 2^-54.
  static constexpr std::int64_t kNudge = 16;
  static constexpr std::int64_t kGrain = 256;
  static constexpr double kTotal = 0x1p62;

  using Words = std::uint16_t __attribute__((vector_size(16)));

  // A row of a chain, as the sources or the sinks.
  struct Side {
    std::array<int, N> to;
    std::array<double, kSide> chance;
    // The mass of every subset of each four nodes.
    std::array<std::array<std::int64_t, 16>, kBlocks> subsets;

    std::int64_t mass(unsigned nodes) const {
      std::int64_t sum = subsets[0][nodes & 15];
      if constexpr (kBlocks > 1) sum += subsets[1][(nodes >> 4) & 15];
      return sum;
    }
  };

  // A route's word has its cell, sink * kSide + source, in the low byte, and
  // its source's bit in the high byte.
  struct Basis {
    Words cuts[kBlocks];
    Words routes[kBlocks];

    unsigned cut(int k) const { return cuts[k / 8][k % 8]; }
    unsigned cell(int k) const { return routes[k / 8][k % 8] & 255; }
  };

  // Every node gets a grain at least, and padding copies the likeliest move.
  // Each source also gets a nudge, and the first sink takes them all. Then no
  // flow is ever zero, every pivot saves something, and the method must end.
  static Side make_side(const SparseRows& chain, int state, bool is_sink) {
    const int size = chain.size(state);
    const double* chances = &chain.values[chain.begin(state)];
    const auto top = std::max_element(chances, chances + size) - chances;
    Side side{};
    std::array<std::int64_t, kSide> masses{};
    auto left = static_cast<std::int64_t>(kTotal);
    for (int i = 0; i < N; ++i) {
      side.to[i] = chain.columns[chain.begin(state) + (i < size ? i : top)];
      const double grains = i < size ? chances[i] * (kTotal / kGrain) : 0;
      masses[i] = kGrain * std::max<std::int64_t>(std::llround(grains), 1);
      left -= masses[i];
    }
    masses[top] += left;
    for (int i = 0; i < N; ++i) {
      side.chance[i] = static_cast<double>(masses[i]) / kTotal;
      masses[is_sink ? 0 : i] += kNudge;
    }
    for (int block = 0; block < kBlocks; ++block) {
      for (unsigned set = 1; set < 16; ++set) {
        side.subsets[block][set] = side.subsets[block][set & (set - 1)] +
                                   masses[4 * block + __builtin_ctz(set)];
      }
    }
    return side;
  }

  static std::uint16_t route_word(unsigned cell) {
    return static_cast<std::uint16_t>(cell | (256U << (cell % kSide)));
  }

  std::int64_t flow(unsigned cut) const {
    return sources.mass(cut) - sinks.mass(cut >> kSide);
  }

  // The flow of a route as a chance, without the perturbation.
  double chance(unsigned cut) const {
    return static_cast<double>((flow(cut) + kGrain / 2 - 1) & -kGrain) / kTotal;
  }

  // A first basis, by the north-west corner rule.
  void start(Basis& basis) const {
    basis = {};
    unsigned i = 0;
    unsigned j = 0;
    // The nodes that hang from source i and from sink j, with those two.
    unsigned under_source = 1;
    unsigned under_sink = 1U << kSide;
#pragma GCC unroll 16
    for (int k = 0; k < kRoutes; ++k) {
      const unsigned both = under_source | under_sink;
      // All ones if the source runs out first.
      const unsigned down =
          -static_cast<unsigned>((j == N - 1) | (flow(both) < 0));
      const auto pick = [&](unsigned a, unsigned b) {
        return (a & down) | (b & ~down);
      };
      basis.routes[k / 8][k % 8] = route_word(j * kSide + i);
      basis.cuts[k / 8][k % 8] = pick(under_source, kAllNodes ^ under_sink);
      i += down & 1;
      j += ~down & 1;
      under_source = pick(1U << i, both);
      under_sink = pick(both, 1U << (kSide + j));
    }
  }

  // Brings `cell` into the basis, and returns its cut.
  [[gnu::always_inline]] unsigned pivot(unsigned cell, Basis& basis) const {
    const auto source = static_cast<std::uint16_t>(1U << (cell % kSide));
    const auto ends =
        static_cast<std::uint16_t>(source | 1U << (kSide + cell / kSide));
    std::uint64_t least = ~std::uint64_t{0};
#pragma GCC unroll 16
    for (int k = 0; k < kRoutes; ++k) {
      const unsigned cut = basis.cut(k);
      const std::uint64_t spared = -std::uint64_t{(cut & ends) != source};
      least = std::min(least, (flow(cut) + k) | spared);
    }
    const auto leaving = static_cast<std::uint16_t>(least % 16);
    const auto change = static_cast<std::uint16_t>(basis.cut(leaving));
    Words place{0, 1, 2, 3, 4, 5, 6, 7};
    for (int block = 0; block < kBlocks; ++block, place += 8) {
      Words& cuts = basis.cuts[block];
      Words& routes = basis.routes[block];
      const Words held = cuts & ends;
      const auto stays = Words(place != leaving);
      routes = (routes & stays) | (route_word(cell) & ~stays);
      cuts ^= Words(held != 0) & Words(held != ends) & stays & change;
      cuts ^= Words((cuts & (routes >> 8)) == 0) &
              static_cast<std::uint16_t>(kAllNodes);
    }
    return change;
  }

  const Side& sources;
  const Side& sinks;
};

// The costs and potentials of one problem, in SIMD vectors of type `Lanes`.
// Every such type gives the same pivots.
template <int N, typename Lanes>
class ShortSimplex {
 public:
  using Problem = ShortProblem<N>;
  using Basis = typename Problem::Basis;
  using Side = typename Problem::Side;
  static constexpr int kSide = Problem::kSide;

  // Takes up a problem with these `sinks`. For every state that a sink might
  // be, `landing` has kSide costs: one for each source, and then kBarred.
  [[gnu::always_inline]] void open(const Side& sinks, const double* landing,
                                   const Basis& basis) {
#pragma GCC unroll 16
    for (int j = 0; j < N; ++j) {
      const double* column = landing + std::size_t{kSide} * sinks.to[j];
#pragma GCC unroll 16
      for (int at = 0; at < N; at += kLanes) {
        Lanes costs;
        load(column + at, costs);
        store(costs, &costs_[j * kSide + at]);
      }
    }
#pragma GCC unroll 16
    for (int at = 0; at < N; at += kLanes) {
      Lanes of_sources{};
      Lanes of_sinks{};
#pragma GCC unroll 16
      for (int k = 0; k < Problem::kRoutes; ++k) {
        raise(basis.cut(k), at, costs_[basis.cell(k)], of_sources);
        raise(basis.cut(k), kSide + at, costs_[basis.cell(k)], of_sinks);
      }
      store(of_sources, &potentials_[at]);
      store(of_sinks, &potentials_[kSide + at]);
    }
  }

  // Finds the route that saves most, and gives whether that is over `slack`.
  [[gnu::always_inline]] bool price(double slack) {
    Bits numbers{};
#pragma GCC unroll 16
    for (int lane = 0; lane < kLanes; ++lane) numbers[lane] = lane;
    Lanes best{};
#pragma GCC unroll 16
    for (int at = 0; at < N; at += kLanes) {
      Lanes sources;
      load(&potentials_[at], sources);
#pragma GCC unroll 16
      for (int j = 0; j < N; ++j) {
        const int cell = j * kSide + at;
        Lanes offers;
        load(&costs_[cell], offers);
        offers += potentials_[kSide + j] - sources;
        // Each reduced cost carries its cell in its last six bits.
        offers = Lanes((Bits(offers) & ~63) | (numbers + cell));
        best = cell == 0 ? offers : best < offers ? best : offers;
      }
    }
    Double2 least{best[0], best[1]};
    const auto keep_less = [&](Double2 other) {
      least = least < other ? least : other;
    };
    if constexpr (kLanes == 4) keep_less(Double2{best[2], best[3]});
    keep_less(Double2{least[1], least[0]});
    const double offer = least[0];
    std::memcpy(&offer_bits_, &offer, sizeof offer);
    return offer < -slack;
  }

  // Brings that route into `basis`.
  [[gnu::always_inline]] void pivot(const Problem& problem, Basis& basis) {
    const unsigned cell = offer_bits_ % 64;
    const double reduced = costs_[cell] + potentials_[kSide + cell / kSide] -
                           potentials_[cell % kSide];
    const unsigned cut = problem.pivot(cell, basis);
#pragma GCC unroll 16
    for (int at = 0; at < 2 * kSide; at += kLanes) {
      if (at % kSide >= N) continue;
      Lanes potentials;
      load(&potentials_[at], potentials);
      raise(cut, at, reduced, potentials);
      store(potentials, &potentials_[at]);
    }
  }

  // Of a source, or of the sink `node` - kSide.
  double potential(int node) const { return potentials_[node]; }

  // The cost of the plan, as the value of the dual.
  [[gnu::always_inline]] double cost(const Problem& problem) const {
    Lanes sum{};
#pragma GCC unroll 16
    for (int at = 0; at < N; at += kLanes) {
      Lanes chances;
      Lanes potentials;
      load(&problem.sources.chance[at], chances);
      load(&potentials_[at], potentials);
      sum += chances * (potentials - potentials_[0]);
      load(&problem.sinks.chance[at], chances);
      load(&potentials_[kSide + at], potentials);
      sum -= chances * (potentials - potentials_[0]);
    }
    if constexpr (kLanes == 4) return (sum[0] + sum[2]) + (sum[1] + sum[3]);
    return sum[0] + sum[1];
  }

 private:
  static constexpr int kLanes = sizeof(Lanes) / sizeof(double);
  using Bits = decltype(Lanes{} < Lanes{});

  // Each subset of four nodes, as zeros and ones.
  alignas(32) static constexpr double kMembers[16][4] = {
      {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0},
      {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
      {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
      {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}};

  [[gnu::always_inline]] static void load(const double* from, Lanes& to) {
    std::memcpy(&to, from, sizeof to);
  }
  [[gnu::always_inline]] static void store(const Lanes& from, double* to) {
    std::memcpy(to, &from, sizeof from);
  }

  // Adds `amount` to those `potentials`, of the nodes from `first` on, that are
  // in `cut`.
  [[gnu::always_inline]] static void raise(unsigned cut, int first,
                                           double amount, Lanes& potentials) {
    Lanes members;
    load(&kMembers[(cut >> (first / 4 * 4)) & 15][first % 4], members);
    potentials += members * amount;
  }

  alignas(32) std::array<double, std::size_t{N} * kSide> costs_;
  // A route's reduced cost is its cost, less its source's potential, plus its
  // sink's.
  std::array<double, std::size_t{2} * kSide> potentials_;
  std::uint64_t offer_bits_;
};

}  // namespace ergodic
