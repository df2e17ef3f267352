#include "core/chain/row_sampler.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace ergodic {
namespace {

// The least s with 2^s >= size.
int bits_for(int size) {
  int bits = 0;
  while ((std::int64_t{1} << bits) < size) ++bits;
  return bits;
}

// The number of moves from which binomials are cheaper than single draws. The
// binomial of a cell that is seldom taken ends early, and costs little.
double bulk_threshold(const SparseRows& chain, int state) {
  double n = RowSampler::kBinomialCost * (chain.size(state) - 1.0);
  for (int round = 0; round < 3; ++round) {
    double cost = -RowSampler::kBinomialCost;
    for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
      cost += RowSampler::kBinomialCost *
              std::clamp(n * chain.values[cell], 0.15, 1.0);
    }
    n = cost;
  }
  return n;
}

}  // namespace

RowSampler::RowSampler(const SparseRows& chain) : offsets_(chain.offsets) {
  for (int state = 0; state < chain.n_rows(); ++state) {
    if (chain.size(state) == 0) {
      throw std::invalid_argument("A row of the chain has no positive entry.");
    }
    shift_ = std::max(shift_, bits_for(chain.size(state)));
  }
  mask_ = (std::uint32_t{1} << shift_) - 1;
  const bool alike = std::int64_t{chain.n_rows()} << shift_ <=
                     std::int64_t{2} * chain.n_cells();
  for (int state = 0; state < chain.n_rows(); ++state) {
    const std::uint32_t width =
        std::uint32_t{1} << (alike ? shift_ : bits_for(chain.size(state)));
    if (!alike) {
      tables_.push_back({static_cast<std::uint32_t>(slots_.size()), width - 1});
    }
    add_table(chain, state, width);
    add_splits(chain, state);
    bulk_from_.push_back(
        static_cast<std::int64_t>(bulk_threshold(chain, state)));
  }
}

void RowSampler::add_table(const SparseRows& chain, int state,
                           std::uint32_t width) {
  const int first_cell = chain.begin(state);
  const int size = chain.size(state);
  const std::size_t first = slots_.size();
  const double* row = &chain.values[first_cell];
  const double scale = width / std::accumulate(row, row + size, 0.0);
  std::vector<double> load(width, 0.0);
  std::vector<int> light;
  std::vector<int> heavy;
  for (int i = 0; i < static_cast<int>(width); ++i) {
    if (i < size) load[i] = row[i] * scale;
    (load[i] < 1 ? light : heavy).push_back(i);
    const int cell = first_cell + std::min(i, size - 1);
    slots_.push_back({0,
                      static_cast<std::uint64_t>(cell) << 32 |
                          static_cast<std::uint64_t>(chain.columns[cell]),
                      0});
  }
  while (!light.empty() && !heavy.empty()) {
    const int taker = light.back();
    const int giver = heavy.back();
    light.pop_back();
    Slot& slot = slots_[first + taker];
    slot.threshold = static_cast<std::uint64_t>(load[taker] * 0x1p64) &
                     ~static_cast<std::uint64_t>(width - 1);
    slot.change = slot.own ^ slots_[first + giver].own;
    load[giver] = (load[giver] - 1) + load[taker];
    if (load[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

void RowSampler::add_splits(const SparseRows& chain, int state) {
  std::vector<int> rising(chain.size(state));
  std::iota(rising.begin(), rising.end(), chain.begin(state));
  std::stable_sort(rising.begin(), rising.end(), [&chain](int a, int b) {
    return chain.values[a] < chain.values[b];
  });
  double rest = 0;
  for (const int cell : rising) {
    rest += chain.values[cell];
    splits_.push_back({Chance(chain.values[cell] / rest), cell});
  }
  std::reverse(splits_.begin() + chain.begin(state), splits_.end());
}

void RowSampler::draw_many(int state, std::int64_t n, Stream& stream,
                           std::int64_t* counts) const {
  if (n < bulk_from_[state]) {
    // Locals cannot alias `counts`, so they stay in registers.
    Stream local = stream;
    const Table table = table_of(state);
    const Slot* const slots = slots_.data();
    for (; n > 0; --n) ++counts[pick(slots, table, local.bits()).cell];
    stream = local;
    return;
  }
  // The last split is certain, so it takes all that are left.
  for (int i = offsets_[state]; n > 0; ++i) {
    const std::int64_t taken = draw_binomial(stream, n, splits_[i].chance);
    counts[splits_[i].cell] += taken;
    n -= taken;
  }
}

}  // namespace ergodic
