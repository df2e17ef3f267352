#include "core/examine/residual_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ergodic {
namespace {

// An expectation under this is rounding. The floor also keeps G finite.
constexpr double kLeastExpected = 1e-12;

// The mean deviance of a Poisson count.
double mean_deviance(double expected) {
  // From here on, the expansion in 1 / expected is right to 0.005.
  constexpr double kLarge = 8;
  constexpr double kNegligible = 1e-6;
  if (expected >= kLarge) return 1 + 1 / (6 * expected);
  double total = -expected * std::log(expected);
  double chance = std::exp(-expected) * expected;
  for (int n = 2; n <= expected || chance > kNegligible * expected; ++n) {
    chance *= expected / n;
    total += chance * n * std::log(n);
  }
  return 2 * total;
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
      deviances_(n_strata) {}

void ResidualTable::clear() {
  const std::size_t n_histories = moves_.n_rows();
  for (const Row& row : rows_) {
    places_[row.stratum * n_histories + row.from] = -1;
  }
  rows_.clear();
  observed_.clear();
  expected_.clear();
}

int ResidualTable::open_row(int stratum, int from) {
  rows_.push_back({stratum, from, observed_.size(), nullptr, 0});
  observed_.resize(observed_.size() + moves_.size(from));
  expected_.resize(observed_.size());
  return static_cast<int>(rows_.size()) - 1;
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
  std::size_t at = row.begin;
  for (int cell = moves_.begin(row.from); cell < moves_.end(row.from);
       ++cell, ++at) {
    if (observed_[at] > 0 || expected_[at] > kLeastExpected) {
      visit(cell, observed_[at], std::max(expected_[at], kLeastExpected));
    }
  }
}

void ResidualTable::add_now(int stratum, int from, int cell,
                            const double* shares, const double* expected,
                            double weight) {
  const std::size_t begin = row_of(stratum, from).begin;
  const int size = moves_.size(from);
  for (int k = 0; expected != nullptr && k < size; ++k) {
    expected_[begin + k] += weight * expected[k];
  }
  for (int k = 0; shares != nullptr && k < size; ++k) {
    observed_[begin + k] += weight * shares[k];
  }
  if (cell >= 0) observed_[begin + (cell - moves_.begin(from))] += weight;
}

void ResidualTable::match_totals() {
  std::vector<double> observed(moves_.n_cells());
  pooled_.assign(moves_.n_cells(), 0);
  for (const Row& row : rows_) {
    for (int k = 0; k < moves_.size(row.from); ++k) {
      observed[moves_.begin(row.from) + k] += observed_[row.begin + k];
      pooled_[moves_.begin(row.from) + k] += expected_[row.begin + k];
    }
  }
  for (const Row& row : rows_) {
    for (int k = 0; k < moves_.size(row.from); ++k) {
      const int cell = moves_.begin(row.from) + k;
      if (pooled_[cell] > 0) {
        expected_[row.begin + k] *= observed[cell] / pooled_[cell];
      }
    }
  }
}

const std::vector<Deviance>& ResidualTable::finish(bool relative) {
  std::fill(deviances_.begin(), deviances_.end(), Deviance());
  for (Row& row : rows_) settle(row);
  if (relative) match_totals();
  for (const Row& row : rows_) {
    Deviance& own = deviances_[row.stratum];
    RowFreedom freedom;
    for_cells(row, [&](int /*cell*/, double observed, double expected) {
      own.g += deviance(observed, expected);
      freedom.add(expected);
    });
    own.freedom += freedom.value();
  }
  return deviances_;
}

double ResidualTable::pooled_freedom() {
  pooled_.assign(moves_.n_cells(), 0);
  for (const Row& row : rows_) {
    for_cells(row, [&](int cell, double /*observed*/, double expected) {
      pooled_[cell] += expected;
    });
  }
  double total = 0;
  for (int from = 0; from < moves_.n_rows(); ++from) {
    RowFreedom freedom;
    for (int cell = moves_.begin(from); cell < moves_.end(from); ++cell) {
      if (pooled_[cell] > 0) freedom.add(pooled_[cell]);
    }
    total += freedom.value();
  }
  return total;
}

std::vector<TableCell> ResidualTable::cells() const {
  std::vector<TableCell> result;
  for (const Row& row : rows_) {
    for_cells(row, [&](int cell, double observed, double expected) {
      result.push_back(
          {row.stratum, row.from, moves_.columns[cell], observed, expected});
    });
  }
  return result;
}

}  // namespace ergodic
