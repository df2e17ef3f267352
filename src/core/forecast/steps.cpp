#include "core/forecast/steps.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/support/vector_product.h"

namespace ergodic {
namespace {

using Eigen::Index;
using Values = std::vector<double>;

// Arithmetic on subnormal numbers is many times slower.
double flushed(double x) { return std::abs(x) < DBL_MIN ? 0 : x; }

// Reports progress after every so many entries.
class Pace {
 public:
  Pace(double n_moves, const Execution& execution)
      : n_moves_(n_moves), execution_(execution) {}

  void moved(const SparseRows& chain) {
    constexpr std::int64_t kEntries = 100000;
    ++done_;
    entries_ += chain.n_cells();
    if (entries_ < kEntries) return;
    entries_ = 0;
    execution_.report(done_ / (n_moves_ + 1));
  }

 private:
  double n_moves_;
  const Execution& execution_;
  double done_ = 0;
  std::int64_t entries_ = 0;
};

// Fills a table of chances row by row. It holds a few rows back, since the
// entries of one lie far apart in the table.
class RowWriter {
 public:
  explicit RowWriter(StepTable& table)
      : table_(table), held_(std::min<Index>(8, table.rows()), table.cols()) {}

  // `fill(row)` adds the next row to an array of zeros.
  template <typename Fill>
  void write(const Fill& fill) {
    held_.row(n_held_).setZero();
    fill(held_.data() + n_held_ * held_.cols());
    if (++n_held_ < held_.rows() && top_ + n_held_ < table_.rows()) return;
    table_.middleRows(top_, n_held_) = held_.topRows(n_held_).cwiseMin(1.0);
    top_ += n_held_;
    n_held_ = 0;
  }

 private:
  StepTable& table_;
  Matrix held_;
  Index top_ = 0;
  Index n_held_ = 0;
};

// The rows from `first` on that have every entry, as a dense matrix. It is
// empty for a small chain, which would not gain.
Eigen::Map<const Matrix> full_rows(const SparseRows& chain, int first) {
  const int n = chain.n_states();
  int last = first;
  while (n >= 32 && last < n && chain.end(last) - chain.begin(last) == n)
    ++last;
  return {chain.values.data() + chain.begin(first), last - first, n};
}

// mass' <- mass' P
void push(const SparseRows& chain, Values& mass, Values& spare) {
  const int n = chain.n_states();
  spare.assign(n, 0);
  for (int from = 0; from < n; ++from) {
    if (const Eigen::Map<const Matrix> rows = full_rows(chain, from);
        rows.rows() > 0) {
      Eigen::Map<Vector> own(&mass[from], rows.rows());
      own = own.unaryExpr(&flushed);
      add_rows(rows, own, Eigen::Map<Vector>(spare.data(), n));
      from += static_cast<int>(rows.rows()) - 1;
      continue;
    }
    const double own = mass[from];
    if (own < DBL_MIN) continue;
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      spare[chain.columns[cell]] += own * chain.values[cell];
    }
  }
  mass.swap(spare);
}

// values[i] <- finish(i, (P values)[i])
template <typename Finish>
void pull(const SparseRows& chain, Values& values, Values& spare,
          const Finish& finish) {
  const int n = chain.n_states();
  spare.resize(n);
  for (int from = 0; from < n; ++from) {
    if (const Eigen::Map<const Matrix> rows = full_rows(chain, from);
        rows.rows() > 0) {
      const Vector means =
          times_vector(rows, Eigen::Map<const Vector>(values.data(), n));
      for (int k = 0; k < means.size(); ++k) {
        spare[from + k] = flushed(finish(from + k, means[k]));
      }
      from += static_cast<int>(rows.rows()) - 1;
      continue;
    }
    double mean = 0;
    for (int cell = chain.begin(from); cell < chain.end(from); ++cell) {
      mean += chain.values[cell] * values[chain.columns[cell]];
    }
    spare[from] = flushed(finish(from, mean));
  }
  values.swap(spare);
}

// One pass forward from each start.
void passages_by_start(const Timetable& timetable,
                       const std::vector<bool>& target,
                       const std::vector<int>& starts, const Steps& steps,
                       StepTable& table, const Execution& execution) {
  Pace pace(static_cast<double>(steps.back()) * table.cols(), execution);
  Values spare;
  for (Index column = 0; column < table.cols(); ++column) {
    Values mass(target.size());
    mass[starts[column]] = 1;
    double arrived = 0;
    for (std::int64_t move = 0, row = 0;; ++move) {
      for (std::size_t i = 0; i < mass.size(); ++i) {
        if (!target[i]) continue;
        arrived += mass[i];
        mass[i] = 0;
      }
      if (move == steps[row]) table(row++, column) = std::min(arrived, 1.0);
      if (row == table.rows()) break;
      const SparseRows& chain = timetable.chains[timetable.turn(move)];
      push(chain, mass, spare);
      pace.moved(chain);
    }
  }
}

}  // namespace

void forecast(const Timetable& timetable, const std::vector<double>& start,
              const Steps& steps, StepTable table, const Execution& execution) {
  Pace pace(static_cast<double>(steps.back()), execution);
  RowWriter writer(table);
  const std::size_t width = table.cols();
  Values mass = start;
  Values spare;
  std::int64_t move = 0;
  for (const std::int64_t step : steps) {
    for (; move < step; ++move) {
      const SparseRows& chain = timetable.chains[timetable.turn(move)];
      push(chain, mass, spare);
      pace.moved(chain);
    }
    writer.write([&](double* row) {
      for (std::size_t first = 0; first < mass.size(); first += width) {
        for (std::size_t j = 0; j < width; ++j) row[j] += mass[first + j];
      }
    });
  }
}

void passage_chances(const Timetable& timetable,
                     const std::vector<bool>& target,
                     const std::vector<int>& starts, const Steps& steps,
                     StepTable table, const Execution& execution) {
  const bool changes = !timetable.turns.empty();
  if (changes && 2 * starts.size() <= steps.size()) {
    passages_by_start(timetable, target, starts, steps, table, execution);
    return;
  }
  // Passes run backward from a horizon. Under one chain, each goes on from the
  // last.
  const double passes = changes ? 1 + static_cast<double>(steps.size()) / 2 : 1;
  Pace pace(static_cast<double>(steps.back()) * passes, execution);
  RowWriter writer(table);
  Values chances;
  Values spare;
  std::int64_t done = 0;
  for (const std::int64_t step : steps) {
    if (changes || chances.empty()) {
      chances.assign(target.begin(), target.end());
      done = 0;
    }
    for (; done < step; ++done) {
      const SparseRows& chain =
          timetable.chains[timetable.turn(step - 1 - done)];
      pull(chain, chances, spare,
           [&](int from, double mean) { return target[from] ? 1 : mean; });
      pace.moved(chain);
    }
    writer.write([&](double* row) {
      for (const int start : starts) *row++ = chances[start];
    });
  }
}

std::vector<double> horizon_reward(const Timetable& timetable,
                                   const Matrix& rewards,
                                   const std::vector<double>& discounts,
                                   const std::vector<bool>& target,
                                   std::int64_t n_moves,
                                   const Execution& execution) {
  Pace pace(static_cast<double>(n_moves), execution);
  Values values(target.size());
  Values spare;
  for (std::int64_t move = n_moves - 1; move >= 0; --move) {
    const int turn = timetable.turn(move);
    pull(timetable.chains[turn], values, spare, [&](int from, double mean) {
      return target[from] ? 0 : rewards(turn, from) + discounts[turn] * mean;
    });
    pace.moved(timetable.chains[turn]);
  }
  return values;
}

}  // namespace ergodic
