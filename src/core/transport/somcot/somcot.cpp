#include "core/transport/somcot/somcot.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "core/transport/somcot/rounds.h"
#include "core/transport/view.h"

namespace ergodic::somcot {
namespace {

// Practical steps spread this share of the start over all pairs. Every pair
// then has mass, so that its duals converge and the certificate can close.
constexpr double kSpread = 1e-6;
// The most samples of one chain that are held at once.
constexpr std::int64_t kBlock = 1 << 16;
// A pass refits the chains at most this often.
constexpr std::int64_t kBatches = 256;
constexpr double kMostSweeps = 1e6;

// The first of 16, 24, 32, 48, 64, 96 and so on that is over `round`.
std::int64_t next_restart(std::int64_t round) {
  std::int64_t power = 16;
  while (2 * power <= round) power *= 2;
  if (round < power) return power;
  return round < power + power / 2 ? power + power / 2 : 2 * power;
}

// Every move is allowed, and all are equally likely.
SparseRows uniform_chain(int n_states) {
  SparseRows chain;
  for (int from = 0; from < n_states; ++from) {
    for (int to = 0; to < n_states; ++to) chain.add(to, 1.0 / n_states);
    chain.close_row();
  }
  return chain;
}

// `chain`, and a loop at each state that `counts` never leave, since estimates
// stay put there until a move is seen.
SparseRows with_loops(const SparseRows& chain, const SparseRows& counts) {
  SparseRows support;
  for (int from = 0; from < chain.n_states(); ++from) {
    bool lacking = counts.size(from) == 0 && chain.find(from, from) < 0;
    for (int cell = chain.begin(from); cell <= chain.end(from); ++cell) {
      if (lacking && (cell == chain.end(from) || chain.columns[cell] > from)) {
        support.add(from, 0);
        lacking = false;
      }
      if (cell < chain.end(from)) support.add(chain.columns[cell], 0);
    }
    support.close_row();
  }
  return support;
}

// The counts of one chain, as a pass adds its samples batch by batch.
class RunningCounts {
 public:
  // `support` holds every move that will be seen.
  RunningCounts(const Side& side, const SparseRows& support,
                std::int64_t n_batches)
      : side_(side),
        support_(support),
        n_batches_(n_batches),
        counts_(on_support(support, side.earlier.table)) {}

  // All the counts up to the end of the next batch.
  ChainInput add_batch(const Execution& execution) {
    ++batches_;
    const std::int64_t size = side_.feed.size;
    for (; read_ < size * batches_ / n_batches_; ++read_) {
      if (read_ % kBlock == 0) {
        execution.report(0);
        block_ = side_.feed.take(std::min(kBlock, size - read_));
      }
      const Move move = block_.at(read_ % kBlock);
      ++counts_.at(support_.find(move.from, move.to));
    }
    ChainInput input{side_.earlier.source, {}, side_.earlier.start};
    for (int from = 0; from < support_.n_states(); ++from) {
      for (int cell = support_.begin(from); cell < support_.end(from); ++cell) {
        if (counts_[cell] == 0) continue;
        input.table.add(support_.columns[cell], counts_[cell]);
      }
      input.table.close_row();
    }
    return input;
  }

 private:
  const Side& side_;
  const SparseRows& support_;
  std::int64_t n_batches_;
  std::int64_t batches_ = 0;
  std::int64_t read_ = 0;
  std::vector<double> counts_;
  std::vector<Move> block_;
};

// One call of solve().
class Run {
 public:
  Run(const ChainPair& chains, ChainPair support, const Settings& settings,
      Iterates& iterates, const Execution& execution)
      : chains_(chains),
        settings_(settings),
        iterates_(iterates),
        saddle_(std::move(support),
                settings.rule == Rule::kTheory ? 0 : kSpread),
        rounds_(saddle_, execution.threads),
        execution_{execution.threads,
                   [&](double) { execution.report(share_done_); }} {}

  Result practical(const Side& x, const Side& y) {
    const bool pass =
        settings_.rule == Rule::kMinibatch && x.feed.size + y.feed.size > 0;
    if (iterates_.rounds > 0) {
      const SparseRows x_chain = fit(x.earlier);
      const SparseRows y_chain = fit(y.earlier);
      begin(x_chain, y_chain);
      if (!pass && x_chain.values == chains_.x.values &&
          y_chain.values == chains_.y.values) {
        done_ = iterates_.rounds;
      }
    }
    if (pass) {
      read_batches(x, y);
    } else {
      use_chains(chains_.x, chains_.y);
    }
    settle();
    return finish();
  }

  Result theory(const Feed& x, const Feed& y) {
    const std::int64_t n_rounds = std::min(x.size, y.size);
    if (iterates_.rounds == 0) iterates_.horizon = n_rounds;
    if (!(iterates_.horizon >= 1)) {
      throw std::invalid_argument("The saved iterates are damaged.");
    }
    begin(saddle_.chains.x, saddle_.chains.y);
    do {
      const auto done = static_cast<std::int64_t>(iterates_.rounds);
      const std::int64_t end =
          std::min(done_ + next_restart(done) - done, n_rounds);
      while (done_ < end) {
        share_done_ = static_cast<double>(done_) / n_rounds;
        const int count = std::min(end - done_, kBlock);
        const std::vector<Move> x_moves = x.take(count);
        theory_rounds(x_moves, y.take(count));
      }
      record(take_estimate());
    } while (done_ < n_rounds);
    result_.pass_rounds = n_rounds;
    return finish();
  }

 private:
  SparseRows fit(const ChainInput& counts) const {
    return estimate_chain(counts, chains_.gamma, execution_);
  }

  // Starts on the chains `x` and `y`, from the saved iterates if there are any.
  void begin(const SparseRows& x, const SparseRows& y) {
    // On uniform chains, a start that is wholly spread makes mu uniform.
    const double spread = settings_.rule == Rule::kTheory ? 1 : kSpread;
    start_independent(saddle_, x, y, spread, execution_);
    if (iterates_.rounds > 0) load(iterates_, saddle_, execution_);
    rounds_.measure(execution_);
    begun_ = true;
  }

  void use_chains(const SparseRows& x, const SparseRows& y) {
    if (!begun_) {
      begin(x, y);
    } else if (refit(saddle_, x, y, execution_)) {
      rounds_.measure(execution_);
    }
  }

  void take_rounds(std::int64_t count, const Rounds::Plan& plan) {
    rounds_.run(count, plan, execution_);
    done_ += count;
    iterates_.rounds += count;
  }

  void practical_rounds(std::int64_t count) {
    const Steps steps = practical_steps(chains_.n_pairs(), chains_.gamma);
    take_rounds(count, [&](std::int64_t) { return steps; });
  }

  // Past the horizon, a round takes the steps for its own number, and its
  // weight falls with them.
  void theory_rounds(const std::vector<Move>& x, const std::vector<Move>& y) {
    const double horizon = iterates_.horizon;
    const auto observe = [](std::vector<MoveWeights>& moves, int cell) {
      for (MoveWeights& move : moves) move.occupancy = move.pull = 0;
      moves[cell].occupancy = moves[cell].pull = 1;
    };
    take_rounds(x.size(), [&](std::int64_t k) {
      observe(saddle_.x_moves, x[k].from * saddle_.n() + x[k].to);
      observe(saddle_.y_moves, y[k].from * saddle_.m() + y[k].to);
      const double square =
          horizon / std::max(horizon, iterates_.rounds + k + 1);
      iterates_.square_sum += square;
      return theory_steps(saddle_.n(), saddle_.m(), chains_.gamma, horizon,
                          std::sqrt(square));
    });
  }

  // A pass has rounds in proportion to the share of the samples that are new.
  void read_batches(const Side& x, const Side& y) {
    const auto new_share = [](const Side& side) {
      const double size = side.feed.size;
      return size / std::max(size + view(side.earlier.table.values).sum(), 1.0);
    };
    const double share = std::max(new_share(x), new_share(y));
    const std::int64_t n_rounds =
        next_restart(share * 4 * usual_rounds(chains_.gamma));
    const std::int64_t n_batches =
        std::min({kBatches, n_rounds / 8, std::max(x.feed.size, y.feed.size)});
    RunningCounts x_counts(x, saddle_.chains.x, n_batches);
    RunningCounts y_counts(y, saddle_.chains.y, n_batches);
    for (std::int64_t batch = 1; batch <= n_batches; ++batch) {
      const SparseRows x_chain = fit(x_counts.add_batch(execution_));
      use_chains(x_chain, fit(y_counts.add_batch(execution_)));
      const std::int64_t end = n_rounds * batch / n_batches;
      while (done_ < end) {
        const std::int64_t due = next_restart(done_);
        practical_rounds(std::min(due, end) - done_);
        if (done_ == due) restart(done_ == n_rounds);
      }
      share_done_ = static_cast<double>(batch) / n_batches;
    }
    result_.pass_rounds = n_rounds;
  }

  void settle() {
    const std::int64_t last = done_ + settings_.max_rounds;
    while (!result_.settled && done_ < last) {
      practical_rounds(std::min(next_restart(done_), last) - done_);
      restart(true);
      // The span falls about as one over the rounds.
      share_done_ = std::min(kTolerance / span(), 1.0);
    }
  }

  void restart(bool with_bounds) {
    const double estimate = take_estimate();
    take_means(saddle_);
    if (with_bounds) {
      record(estimate);
    } else {
      constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
      result_.trace.push_back({iterates_.rounds, estimate, {kNone, kNone}});
    }
    forget_rounds(saddle_);
    rounds_.measure(execution_);
  }

  // Puts the means since the last restart in the result, and gives their cost.
  double take_estimate() {
    result_.coupling = result_.y_given_x = result_.x_given_y = chains_.cost;
    for (int y = 0; y < saddle_.m(); ++y) {
      const int lane = saddle_.lane(y);
      for (int x = 0; x < saddle_.n(); ++x) {
        const Pair& pair = saddle_.pair(x, y);
        const int at = chains_.pair(x, y);
        result_.coupling[at] = pair.coupling_sum[lane] / saddle_.weight_sum;
        result_.y_given_x[at] = pair.y_given_x.sum[lane] / saddle_.weight_sum;
        result_.x_given_y[at] = pair.x_given_y.sum[lane] / saddle_.weight_sum;
      }
    }
    return view(result_.coupling).dot(view(chains_.cost));
  }

  // Traces `estimate` with the best bounds of this call.
  void record(double estimate) {
    const int sweeps = 2 + std::min(iterates_.rounds / 4, kMostSweeps);
    const Bounds bounds = certify(saddle_, chains_, sweeps, execution_);
    best_ = {std::max(best_.lower, bounds.lower),
             std::min(best_.upper, bounds.upper)};
    result_.trace.push_back({iterates_.rounds, estimate, best_});
    result_.settled = span() <= kTolerance;
  }

  double span() const {
    const double estimate = result_.trace.back().estimate;
    return std::max(best_.upper, estimate) - std::min(best_.lower, estimate);
  }

  Result finish() {
    save(saddle_, iterates_, execution_);
    return std::move(result_);
  }

  const ChainPair& chains_;
  const Settings& settings_;
  Iterates& iterates_;
  Saddle saddle_;
  Rounds rounds_;
  double share_done_ = 0;
  // Reports `share_done_`, whichever step is polling.
  Execution execution_;
  bool begun_ = false;
  // The rounds since new data came, which set the restarts.
  std::int64_t done_ = 0;
  Bounds best_;
  Result result_;
};

}  // namespace

Result solve(const ChainPair& chains, const Side& x, const Side& y,
             const Settings& settings, Iterates& iterates,
             const Execution& execution) {
  if (iterates.mu.empty()
          ? iterates.rounds != 0 || !iterates.by_pair.empty()
          : !(iterates.rounds >= 1 && iterates.rounds < 0x1p53)) {
    throw std::invalid_argument("The saved iterates are damaged.");
  }
  ChainPair support = chains;
  if (settings.rule == Rule::kTheory) {
    support.x = uniform_chain(chains.x.n_states());
    support.y = uniform_chain(chains.y.n_states());
  } else if (settings.rule == Rule::kMinibatch || iterates.rounds > 0) {
    support.x = with_loops(chains.x, x.earlier.table);
    support.y = with_loops(chains.y, y.earlier.table);
  }
  Run run(chains, std::move(support), settings, iterates, execution);
  return settings.rule == Rule::kTheory ? run.theory(x.feed, y.feed)
                                        : run.practical(x, y);
}

double effective_rounds(const Iterates& iterates) {
  const double root =
      2 * iterates.weight_sum / (iterates.horizon + iterates.square_sum);
  return iterates.horizon * root * root;
}

}  // namespace ergodic::somcot
