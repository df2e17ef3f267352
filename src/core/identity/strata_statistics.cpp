#include "core/identity/strata_statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace ergodic {

StrataStatistics::StrataStatistics(const Model& reference,
                                   const std::vector<Key>& keys)
    : model_(reference), absorbing_(reference.n_states(), true) {
  const SparseRows& rows = reference.rows();
  for (int context = 0; context < rows.n_rows(); ++context) {
    const int state = reference.state_of(context);
    if (rows.size(context) > 1 || rows.find(context, state) < 0) {
      absorbing_[state] = false;
    }
  }
  pooled_ = add_tables({std::vector<int>(rows.n_rows()), 1})[0];
  for (const Key& key : keys) tables_.push_back(add_tables(key));
}

std::vector<StrataStatistics::Table> StrataStatistics::add_tables(
    const Key& key) {
  const SparseRows& rows = model_.rows();
  // The stratum, the two states, and the cell.
  std::vector<std::tuple<int, int, int, int>> cells;
  for (int context = 0; context < rows.n_rows(); ++context) {
    if (rows.size(context) < 2) continue;
    for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
      cells.emplace_back(key.strata[context], model_.state_of(context),
                         rows.columns[cell], cell);
    }
  }
  std::sort(cells.begin(), cells.end());
  std::vector<Table> tables(key.n_strata, Table{0, 0});
  std::vector<int> places(rows.n_cells(), -1);
  std::tuple<int, int, int> last{-1, -1, -1};
  for (const auto& [stratum, from, to, cell] : cells) {
    const int place = static_cast<int>(moves_.size());
    if (stratum != std::get<0>(last)) tables[stratum].begin = place;
    if (std::tie(stratum, from, to) != last) {
      moves_.push_back(
          {from, places_.empty() ? place : places_[0][cell], absorbing_[to]});
      tables[stratum].end = place + 1;
      last = {stratum, from, to};
    }
    places[cell] = tables[stratum].end - 1;
  }
  places_.push_back(std::move(places));
  return tables;
}

void StrataStatistics::add_up(const CellCounts& counts,
                              std::vector<Sums>& sums) const {
  const SparseRows& rows = model_.rows();
  sums.assign(moves_.size(), {});
  for (int context = 0; context < rows.n_rows(); ++context) {
    const std::int64_t total =
        std::accumulate(counts.begin() + rows.begin(context),
                        counts.begin() + rows.end(context), std::int64_t{0});
    if (total == 0 || rows.size(context) < 2) continue;
    for (int cell = rows.begin(context); cell < rows.end(context); ++cell) {
      const double p = rows.values[cell];
      const double expected = static_cast<double>(total) * p;
      for (const std::vector<int>& places : places_) {
        Sums& sum = sums[places[cell]];
        sum.observed += static_cast<double>(counts[cell]);
        sum.expected += expected;
        sum.variance += expected * (1 - p);
      }
    }
  }
}

StrataStatistics::Fit StrataStatistics::fit(
    const Table& table, const std::vector<Sums>& sums) const {
  Fit result;
  double cells = 0;
  double freedom = 0;
  int from = -1;
  for (int place = table.begin; place < table.end; ++place) {
    const auto [observed, expected, variance] = sums[place];
    if (expected == 0) continue;
    const double excess = observed - expected;
    const double ratio = observed > 0
                             ? observed * std::log1p(excess / expected) - excess
                             : expected;
    result.g += 2 * ratio;
    // The ratio is a Poisson count's, whose variance is E. A move that is
    // nearly certain is judged by the other moves of its row.
    if (variance > expected / 4) {
      result.largest = std::max(result.largest, ratio * expected / variance);
    }
    ++cells;
    freedom += moves_[place].from == from ? 1 : 0;
    from = moves_[place].from;
  }
  if (freedom == 0) return result;
  // Both scores are about minus the log of a p-value: one by Wilson and
  // Hilferty's cube root, and one by Bonferroni's bound.
  const double spread = 2 / (9 * freedom);
  const double z = std::max(
      0.0, (std::cbrt(result.g / freedom) - 1 + spread) / std::sqrt(spread));
  result.score = std::max(z * z / 2, result.largest - std::log(cells));
  return result;
}

double StrataStatistics::trend(const std::vector<Table>& tables,
                               Scratch& scratch) const {
  scratch.trend.assign(pooled_.end, {});
  double number = 0;
  for (const Table& table : tables) {
    for (int place = table.begin; place < table.end; ++place) {
      const Sums& own = scratch.sums[place];
      Sums& sum = scratch.trend[moves_[place].pooled];
      sum.observed += number * (own.observed - own.expected);
      sum.expected += number * own.variance;
      sum.variance += number * number * own.variance;
    }
    ++number;
  }
  double total = 0;
  for (int place = 0; place < pooled_.end; ++place) {
    const Sums& all = scratch.sums[place];
    if (all.variance == 0) continue;
    const Sums& sum = scratch.trend[place];
    const double mean = sum.expected / all.variance;
    const double score = sum.observed - mean * (all.observed - all.expected);
    // The variance of one move more keeps a rare move from ruling the sum.
    total += score * score /
             (sum.variance - mean * sum.expected + number * number / 12);
  }
  return total;
}

void StrataStatistics::score(const CellCounts& counts, Scores& scores,
                             Scratch& scratch) const {
  add_up(counts, scratch.sums);
  const Fit pooled = fit(pooled_, scratch.sums);
  double excess = 0;
  double variance = 0;
  for (int place = 0; place < pooled_.end; ++place) {
    if (!moves_[place].absorbs) continue;
    excess += scratch.sums[place].observed - scratch.sums[place].expected;
    variance += scratch.sums[place].variance;
  }
  scores.parts.insert(scores.parts.end(),
                      {pooled.g, pooled.largest,
                       variance > 0 ? excess * excess / variance : 0});
  std::vector<double>& family = scores.families.emplace_back();
  for (const std::vector<Table>& tables : tables_) {
    double g = 0;
    double largest = 0;
    for (const Table& table : tables) {
      const Fit own = fit(table, scratch.sums);
      g += own.g;
      largest = std::max(largest, own.score);
      family.push_back(own.score);
    }
    scores.parts.insert(scores.parts.end(),
                        {g, largest, trend(tables, scratch)});
  }
}

}  // namespace ergodic
