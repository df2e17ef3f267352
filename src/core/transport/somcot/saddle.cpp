#include "core/transport/somcot/saddle.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ergodic::somcot {
namespace {

// States with as many moves share a strip, so that few lanes are empty.
void lay_out_strips(Saddle& saddle) {
  const SparseRows& chain = saddle.chains.y;
  std::vector<int> order(saddle.m());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return chain.size(a) > chain.size(b); });
  for (int first = 0; first < saddle.m(); first += kLanes) {
    Strip strip{std::min(kLanes, saddle.m() - first),
                {},
                {},
                static_cast<int>(saddle.slots.size()),
                chain.size(order[first])};
    Slot empty{};
    empty.cell.fill(chain.n_cells());
    saddle.slots.insert(saddle.slots.end(), strip.n_slots, empty);
    for (int lane = 0; lane < strip.n_lanes; ++lane) {
      const int y = strip.state[lane] = order[first + lane];
      saddle.places[y] = first + lane;
      strip.loop[lane] = std::max(chain.find(y, y) - chain.begin(y), -1);
      for (int k = 0; k < chain.size(y); ++k) {
        Slot& slot = saddle.slots[strip.first_slot + k];
        slot.cell[lane] = chain.begin(y) + k;
        slot.to[lane] = chain.columns[slot.cell[lane]];
      }
    }
    saddle.strips.push_back(strip);
  }
}

// A part must be worth handing to a thread. It also needs a table of inflows
// of its own, which on a sparse chain is nearly as large as its share of mu.
void divide_into_parts(Saddle& saddle) {
  constexpr std::size_t kLeastWork = 4000;
  const std::size_t n_slots = saddle.slots.size();
  const std::size_t work =
      saddle.mu.size() + 4 * (saddle.x_duals.size() + saddle.y_duals.size());
  const std::size_t wanted = std::clamp<std::size_t>(
      work / kLeastWork, 1, 2 * (n_slots / saddle.strips.size()) + 2);
  const auto part = [&](int strip) {
    return saddle.strips[strip].first_slot * wanted / n_slots;
  };
  const auto n_strips = static_cast<int>(saddle.strips.size());
  for (int strip = 0; strip <= n_strips; ++strip) {
    if (strip == 0 || strip == n_strips || part(strip) > part(strip - 1)) {
      saddle.part_ends.push_back(strip);
    }
  }
}

}  // namespace

Saddle::Saddle(ChainPair support, double spread)
    : chains(std::move(support)),
      spread(spread),
      x_moves(chains.x.n_cells() + 1),
      y_moves(chains.y.n_cells() + 1),
      places(m()),
      inflow(chains.n_pairs()) {
  lay_out_strips(*this);
  pairs.resize(strips.size() * n());
  x_duals.resize(strips.size() * chains.x.n_cells());
  y_duals.resize(slots.size() * n());
  mu.resize(slots.size() * chains.x.n_cells());
  divide_into_parts(*this);
  for (int y = 0; y < m(); ++y) {
    for (int x = 0; x < n(); ++x) {
      const int index = chains.pair(x, y);
      const double start = index == chains.start() ? 1 - spread : 0;
      pair(x, y).cost[lane(y)] = chains.cost[index];
      pair(x, y).source[lane(y)] =
          (1 - chains.gamma) * (start + spread / chains.n_pairs());
    }
  }
}

}  // namespace ergodic::somcot
