#include "core/two_sample/statistics.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

namespace ergodic::two_sample {
namespace {

// A sum of centred terms, and its variance.
struct Excess {
  double sum = 0;
  double variance = 0;

  // A `floor` under the variance keeps one very rare move from dominating.
  double squared(double floor = 0) const {
    return variance > 0 ? sum * sum / (variance + floor) : 0;
  }
};

// A cell's share of the log-likelihood ratio. It is never negative.
double log_ratio(double seen, double expected) {
  if (seen == 0) return expected;
  const double excess = seen - expected;
  return std::max(seen * std::log1p(excess / expected) - excess, 0.0);
}

// The moves out of one state, which are the pooled moves `begin` up to `end`.
struct Row {
  int state;
  std::size_t begin;
  std::size_t end;
  const TableCounts& counts;
  double first = 0;
  double second = 0;

  double seen(std::size_t move, int sample) const {
    return static_cast<double>(counts[2 * move + sample]);
  }
  double share(std::size_t move) const {
    return (seen(move, 0) + seen(move, 1)) / (first + second);
  }

  // The log-likelihood ratio of `move` against the others together.
  double move_ratio(std::size_t move) const {
    const double p = share(move);
    if (p == 0 || p == 1) return 0;
    return log_ratio(seen(move, 0), first * p) +
           log_ratio(seen(move, 1), second * p) +
           log_ratio(first - seen(move, 0), first * (1 - p)) +
           log_ratio(second - seen(move, 1), second * (1 - p));
  }

  // Adds the first sample's excess in the total of value(move), over the moves
  // from `low` up to `high`. The value of any other is 0.
  template <typename Value>
  void add(Excess& excess, std::size_t low, std::size_t high,
           Value value) const {
    double mean = 0;
    double mean_square = 0;
    for (std::size_t move = low; move < high; ++move) {
      const double weight = value(move);
      excess.sum += weight * (seen(move, 0) - first * share(move));
      mean += weight * share(move);
      mean_square += weight * weight * share(move);
    }
    // A row of one value has no variance, whatever rounding leaves of it.
    const double variance = mean_square - mean * mean;
    if (variance < 1e-14 * mean_square) return;
    excess.variance += first * second / (first + second - 1) * variance;
  }
};

// Each thread has its own copy. It keeps a reference to the samples.
class Scorer {
 public:
  explicit Scorer(const GroupCounts& samples)
      : samples_(samples),
        pearson_(samples.tables(TableStatistic::kPearson)),
        g_(samples.tables(TableStatistic::kG)),
        left_(samples.n_states) {
    if (samples.n_groups != 2) {
      throw std::invalid_argument("These statistics compare two samples.");
    }
    for (std::size_t move = 0; move < samples.from.size(); ++move) {
      if (samples.from[move] != samples.to[move]) {
        left_[samples.from[move]] = true;
      }
    }
  }

  void operator()(const TableCounts& counts, Scores& scores) {
    std::vector<double>& parts = scores.parts;
    parts.assign(kParts, 0);
    scores.families.resize(1);
    scores.families[0].assign(samples_.n_states, 0);
    score_tables(pearson_, counts, by_state_);
    parts[kPearson] = by_state_.total;
    score_tables(g_, counts, by_state_);
    parts[kG] = by_state_.total;

    diagonal_ = drift_ = absorption_ = {};
    inflow_.assign(samples_.n_states, {});
    std::size_t end = 0;
    for (int state = 0; state < samples_.n_states; ++state) {
      const std::size_t begin = end;
      end += g_.columns[state];
      if (by_state_.freedom[state] > 0) {
        add_row({state, begin, end, counts}, scores);
      }
    }
    for (const Excess& inflow : inflow_) {
      parts[kInflow] += inflow.squared(1);
      parts[kInflowMax] = std::max(parts[kInflowMax], inflow.squared(1));
    }
    parts[kDiagonal] = diagonal_.squared();
    parts[kDrift] = drift_.squared();
    parts[kAbsorption] = absorption_.squared();
  }

 private:
  void add_row(Row row, Scores& scores) {
    const std::vector<int>& to = samples_.to;
    for (std::size_t move = row.begin; move < row.end; ++move) {
      row.first += row.seen(move, 0);
      row.second += row.seen(move, 1);
    }
    const auto one = [](std::size_t) { return 1.0; };
    double best_move = 0;
    for (std::size_t move = row.begin; move < row.end; ++move) {
      best_move = std::max(best_move, row.move_ratio(move));
      row.add(inflow_[to[move]], move, move + 1, one);
      if (to[move] == row.state) row.add(diagonal_, move, move + 1, one);
    }
    row.add(drift_, row.begin, row.end, [&](std::size_t move) {
      return std::clamp(to[move] - row.state, -1, 1);
    });
    row.add(absorption_, row.begin, row.end,
            [&](std::size_t move) { return left_[to[move]] ? 0 : 1; });

    const double z = std::max(by_state_.standardised(row.state), 0.0);
    scores.parts[kRowMax] = std::max(scores.parts[kRowMax], z * z / 2);
    scores.parts[kCellMax] = std::max(scores.parts[kCellMax], best_move);
    scores.families[0][row.state] = std::max(
        z * z / 2, best_move - std::log1p(by_state_.freedom[row.state]));
  }

  const GroupCounts& samples_;
  Tables pearson_;
  Tables g_;
  // By state: does either sample have a move from it to another?
  std::vector<bool> left_;
  TableScores by_state_;
  std::vector<Excess> inflow_;
  Excess diagonal_;
  Excess drift_;
  Excess absorption_;
};

}  // namespace

Scores score(const GroupCounts& samples) {
  Scores scores;
  Scorer scorer(samples);
  scorer(samples.counts, scores);
  return scores;
}

Resampled calibrate(const GroupCounts& samples, TableDraw draw,
                    const Scores& observed, Replicates replicates,
                    const Execution& execution) {
  // Stream 0 has set up the draw.
  ++replicates.first;
  const auto redraw = [draw = std::move(draw), size = samples.counts.size()](
                          Stream& stream, TableCounts& counts,
                          const Worker& worker) {
    counts.assign(size, 0);
    draw(stream, counts, worker);
  };
  return resample<TableCounts>(redraw, Scorer(samples), observed, replicates,
                               execution);
}

}  // namespace ergodic::two_sample
