#include "core/fit_test/residual_table.h"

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

SparseRows all_moves(int n_histories, int n_states) {
  SparseRows moves;
  for (int from = 0; from < n_histories; ++from) {
    for (int to = 0; to < n_states; ++to) moves.add(to, 1);
    moves.close_row();
  }
  return moves;
}

ResidualTable::ResidualTable(SparseRows moves, int n_strata,
                             std::vector<bool> left_out)
    : moves_(std::move(moves)),
      left_out_(std::move(left_out)),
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
    if ((left_out_.empty() || !left_out_[moves_.columns[cell]]) &&
        (observed_[at] > 0 || expected_[at] > kLeastExpected)) {
      visit(cell, observed_[at], std::max(expected_[at], kLeastExpected));
    }
  }
}

const std::vector<Deviance>& ResidualTable::finish() {
  std::fill(deviances_.begin(), deviances_.end(), Deviance());
  for (Row& row : rows_) {
    settle(row);
    Deviance& own = deviances_[row.stratum];
    RowFreedom freedom;
    for_cells(row, [&](int /*cell*/, double observed, double expected) {
      const double excess = observed - expected;
      own.g +=
          2 * (observed > 0 ? observed * std::log1p(excess / expected) - excess
                            : expected);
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
