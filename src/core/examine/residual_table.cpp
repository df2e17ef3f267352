#include "core/examine/residual_table.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace ergodic {
namespace {

// An expectation under this is rounding. The floor also keeps G finite.
constexpr double kLeastExpected = 1e-12;

// A row with this many cells may be light.
constexpr int kWideRow = 24;

// The mean deviance of a Poisson count that expects kLeastExpected or more.
double mean_deviance(double expected) {
  // From here on, the expansion in 1 / expected is right to 0.005.
  constexpr double kLarge = 8;
  if (!(expected < kLarge)) return 1 + 1 / (6 * expected);
  // Below, a table has 64 points for each power of two from 2^-40. The leading
  // bits of a double are its place there.
  constexpr int kRest = 46;
  constexpr std::uint64_t kFirst = (1023 - 40) << 6;
  static const std::vector<double> table = [] {
    std::vector<double> means;
    for (int at = 0; at <= 43 * 64; ++at) {
      const double mean = std::ldexp(1 + at % 64 / 64.0, at / 64 - 40);
      double total = -mean * std::log(mean);
      double chance = std::exp(-mean) * mean;
      for (int n = 2; chance > 1e-9 * mean || n <= mean; ++n) {
        chance *= mean / n;
        total += chance * n * std::log(n);
      }
      means.push_back(2 * total);
    }
    // Rounding must not make a jump of it, where a whole count is expected.
    means.back() = 1 + 1 / (6 * kLarge);
    return means;
  }();
  std::uint64_t bits = 0;
  std::memcpy(&bits, &expected, sizeof bits);
  const double* const below = &table[(bits >> kRest) - kFirst];
  const auto rest = static_cast<std::int64_t>(bits & ((1ULL << kRest) - 1));
  return below[0] + 0x1p-46 * static_cast<double>(rest) * (below[1] - below[0]);
}

// The freedom of one row. Its total is fixed, which takes from each cell its
// share of that total.
class RowFreedom {
 public:
  void add(double expected) {
    const double mean = mean_deviance(expected);
    free_ += mean;
    taken_ += mean * expected;
    total_ += expected;
  }
  double value() const { return total_ > 0 ? free_ - taken_ / total_ : 0; }

 private:
  double free_ = 0;
  double taken_ = 0;
  double total_ = 0;
};

}  // namespace

double deviance(double observed, double expected) {
  const double excess = observed - expected;
  return 2 * (observed > 0 ? observed * std::log(observed / expected) - excess
                           : expected);
}

ResidualTable::ResidualTable(SparseRows moves, int n_strata)
    : moves_(std::move(moves)),
      places_(static_cast<std::size_t>(n_strata) * moves_.n_rows(), -1),
      deviances_(n_strata) {
  if (moves_.n_cells() / kWideRow >= moves_.n_rows())
    shared_.resize(moves_.n_rows());
}

void ResidualTable::clear() {
  const std::size_t n_histories = moves_.n_rows();
  for (const Row& row : rows_) {
    places_[row.stratum * n_histories + row.from] = -1;
    if (!shared_.empty()) shared_[row.from] = {};
  }
  entries_.clear();
  rows_.clear();
  observed_.clear();
  expected_.clear();
}

int ResidualTable::open_row(int stratum, int from) {
  rows_.push_back({stratum, from});
  if (shared_.empty()) fill_out(rows_.back());
  return static_cast<int>(rows_.size()) - 1;
}

void ResidualTable::fill_out(Row& row) {
  row.begin = observed_.size();
  observed_.resize(row.begin + moves_.size(row.from));
  expected_.resize(observed_.size());
  for (int at = row.last; at >= 0; at = entries_[at].previous) {
    observed_[row.begin + (entries_[at].cell - moves_.begin(row.from))] =
        entries_[at].observed;
  }
}

bool ResidualTable::add_lightly(Row& row, int cell, const double* expected,
                                double weight) {
  Shared& shared = shared_[row.from];
  if (shared.expected == nullptr) shared.expected = expected;
  if (shared.expected != expected || cell < 0 ||
      8 * row.n_entries > moves_.size(row.from)) {
    fill_out(row);
    return false;
  }
  row.pending = expected;
  row.n_pending += weight;
  int at = row.last;
  while (at >= 0 && entries_[at].cell != cell) at = entries_[at].previous;
  if (at < 0) {
    entries_.push_back({cell, row.last, 0});
    at = row.last = static_cast<int>(entries_.size()) - 1;
    ++row.n_entries;
  }
  entries_[at].observed += weight;
  return true;
}

void ResidualTable::settle(Row& row) {
  if (row.pending == nullptr) return;
  for (int k = 0; k < moves_.size(row.from); ++k) {
    expected_[row.begin + k] += row.n_pending * row.pending[k];
  }
  row.n_pending = 0;
}

template <typename Visit>
void ResidualTable::for_cells(const Row& row, Visit visit) const {
  const int first = moves_.begin(row.from);
  std::vector<double> listed(row.begin == kLight ? moves_.size(row.from) : 0);
  for (int at = row.last; at >= 0 && row.begin == kLight;
       at = entries_[at].previous) {
    listed[entries_[at].cell - first] = entries_[at].observed;
  }
  for (int k = 0; k < moves_.size(row.from); ++k) {
    const double observed =
        row.begin == kLight ? listed[k] : observed_[row.begin + k];
    const double expected = row.begin == kLight
                                ? row.n_pending * each_[first + k]
                                : expected_[row.begin + k];
    if (observed > 0 || expected > kLeastExpected) {
      visit(first + k, observed, std::max(expected, kLeastExpected));
    }
  }
}

void ResidualTable::add_now(int stratum, int from, int cell,
                            const double* shares, const double* expected,
                            double weight) {
  Row& row = row_of(stratum, from);
  if (row.begin == kLight) fill_out(row);
  const std::size_t begin = row.begin;
  const int size = moves_.size(from);
  for (int k = 0; expected != nullptr && k < size; ++k) {
    expected_[begin + k] += weight * expected[k];
  }
  for (int k = 0; shares != nullptr && k < size; ++k) {
    observed_[begin + k] += weight * shares[k];
  }
  if (cell >= 0) observed_[begin + (cell - moves_.begin(from))] += weight;
}

void ResidualTable::pool() {
  pooled_.assign(moves_.n_cells(), 0);
  for (const Row& row : rows_) {
    for (int k = 0; row.begin != kLight && k < moves_.size(row.from); ++k) {
      pooled_[moves_.begin(row.from) + k] += expected_[row.begin + k];
    }
  }
  for (int from = 0; from < static_cast<int>(shared_.size()); ++from) {
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      pooled_[cell] += shared_[from].n_moves * each_[cell];
    }
  }
}

void ResidualTable::match_totals() {
  std::vector<double> scale(moves_.n_cells());
  for (const Row& row : rows_) {
    for (int k = 0; row.begin != kLight && k < moves_.size(row.from); ++k) {
      scale[moves_.begin(row.from) + k] += observed_[row.begin + k];
    }
    for (int at = row.last; at >= 0 && row.begin == kLight;
         at = entries_[at].previous) {
      scale[entries_[at].cell] += entries_[at].observed;
    }
  }
  pool();
  for (int cell = 0; cell < moves_.n_cells(); ++cell) {
    scale[cell] = pooled_[cell] > 0 ? scale[cell] / pooled_[cell] : 1;
    if (!shared_.empty()) each_[cell] *= scale[cell];
  }
  for (const Row& row : rows_) {
    for (int k = 0; row.begin != kLight && k < moves_.size(row.from); ++k) {
      expected_[row.begin + k] *= scale[moves_.begin(row.from) + k];
    }
  }
}

Deviance ResidualTable::light_deviance(const Row& row) {
  auto& known = shared_[row.from].empty_rows;
  auto empty = std::find_if(known.begin(), known.end(), [&](const auto& own) {
    return own.first == row.n_pending;
  });
  if (empty == known.end()) {
    empty = known.emplace(
        known.end(), row.n_pending,
        full_deviance({0, row.from, kLight, nullptr, row.n_pending}));
  }
  Deviance own = empty->second;
  for (int at = row.last; at >= 0; at = entries_[at].previous) {
    const double expected =
        std::max(row.n_pending * each_[entries_[at].cell], kLeastExpected);
    own.g += deviance(entries_[at].observed, expected) - deviance(0, expected);
  }
  return own;
}

Deviance ResidualTable::full_deviance(const Row& row) const {
  double g = 0;
  RowFreedom freedom;
  for_cells(row, [&](int /*cell*/, double observed, double expected) {
    g += deviance(observed, expected);
    freedom.add(expected);
  });
  return {g, freedom.value()};
}

const std::vector<Deviance>& ResidualTable::finish(bool relative) {
  std::fill(deviances_.begin(), deviances_.end(), Deviance());
  each_.assign(shared_.empty() ? 0 : moves_.n_cells(), 0);
  for (Row& row : rows_) {
    if (row.begin != kLight) {
      settle(row);
      continue;
    }
    Shared& shared = shared_[row.from];
    if (shared.n_moves == 0) {
      std::copy_n(shared.expected, moves_.size(row.from),
                  &each_[moves_.begin(row.from)]);
    }
    shared.n_moves += row.n_pending;
  }
  if (relative) match_totals();
  for (const Row& row : rows_) {
    const Deviance own =
        row.begin == kLight ? light_deviance(row) : full_deviance(row);
    deviances_[row.stratum].g += own.g;
    deviances_[row.stratum].freedom += own.freedom;
  }
  return deviances_;
}

double ResidualTable::pooled_freedom() {
  pool();
  double total = 0;
  for (int from = 0; from < moves_.n_rows(); ++from) {
    RowFreedom freedom;
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      if (pooled_[cell] > kLeastExpected) freedom.add(pooled_[cell]);
    }
    total += freedom.value();
  }
  return total;
}

std::vector<TableCell> ResidualTable::cells() const {
  std::vector<TableCell> result;
  result.reserve(rows_.size() * (moves_.n_cells() / moves_.n_rows()));
  for (const int place : places_) {
    if (place < 0) continue;
    const Row& row = rows_[place];
    for_cells(row, [&](int cell, double observed, double expected) {
      result.push_back(
          {row.stratum, row.from, moves_.columns[cell], observed, expected});
    });
  }
  return result;
}

}  // namespace ergodic
