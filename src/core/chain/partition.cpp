#include "core/chain/partition.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/chain/routes.h"

namespace ergodic {
namespace {

// How far rounding may move a sum of some chances in a row.
class Rounding {
 public:
  explicit Rounding(const SparseRows& chain) {
    for (int state = 0; state < chain.n_states(); ++state) {
      relative_ =
          std::max(relative_,
                   chain.size(state) * std::numeric_limits<double>::epsilon());
    }
  }

  // The second term is for a small chance that was computed as 1 - p.
  double at(double chance) const {
    return std::max(relative_ * chance, std::min(1e-15, 1e-6 * chance));
  }

 private:
  double relative_ = 1e-12;
};

// Row g lists the states of group g, and has no values.
SparseRows members_of(const Partition& groups) {
  SparseRows members;
  members.offsets.assign(groups.count + 1, 0);
  for (const int group : groups.of_state) ++members.offsets[group + 1];
  std::partial_sum(members.offsets.begin(), members.offsets.end(),
                   members.offsets.begin());
  members.columns.resize(groups.of_state.size());
  std::vector<int> next(members.offsets);
  int state = 0;
  for (const int group : groups.of_state) {
    members.columns[next[group]++] = state++;
  }
  return members;
}

// Sums of chances by group. Kahan's compensation keeps the sum of a million
// equal terms from drifting.
class GroupSums {
 public:
  explicit GroupSums(int n_groups) : sums_(n_groups) {}

  void add(int group, double chance) {
    Sum& sum = sums_[group];
    if (sum.total == 0) groups_.push_back(group);
    const double term = chance - sum.excess;
    const double total = sum.total + term;
    sum = {total, (total - sum.total) - term};
  }
  double of(int group) const { return sums_[group].total; }
  // Those with a sum.
  std::vector<int>& groups() { return groups_; }
  void clear() {
    for (const int group : groups_) sums_[group] = {};
    groups_.clear();
  }

 private:
  struct Sum {
    double total = 0;
    double excess = 0;
  };
  std::vector<Sum> sums_;
  std::vector<int> groups_;
};

class Refiner {
 public:
  Refiner(const SparseRows& chain, const Partition& first)
      : incoming_(incoming_moves(chain)),
        rounding_(chain),
        states_(chain.n_states()),
        alone_(chain.n_states(), false) {
    SparseRows members = members_of(first);
    for (int group = 0; group < first.count; ++group) {
      blocks_.push_back(
          {members.begin(group), members.begin(group), members.end(group)});
    }
    order_ = std::move(members.columns);
    for (int place = 0; place < chain.n_states(); ++place) {
      states_[order_[place]] = {first.of_state[order_[place]], place, 0};
    }
  }

  // Gives every block a turn, and each new piece. Returns whether any split.
  bool refine(const Execution& execution) {
    const std::size_t before = blocks_.size();
    // New pieces go first. Old blocks then shrink before their turns come.
    waiting_.resize(before);
    std::iota(waiting_.begin(), waiting_.end(), 0);
    std::stable_sort(waiting_.begin(), waiting_.end(), [&](int a, int b) {
      return blocks_[a].size() > blocks_[b].size();
    });
    for (std::size_t turn = 0;
         !waiting_.empty() && blocks_.size() < states_.size(); ++turn) {
      const Block splitter = blocks_[waiting_.back()];
      waiting_.pop_back();
      if (turn % 1024 == 0 || splitter.size() > 1024) {
        execution.report(static_cast<double>(blocks_.size()) /
                         static_cast<double>(states_.size()));
      }
      weigh(splitter);
      for (const int state : entering_) mark(state);
      for (const int block : marked_blocks_) split(block);
      entering_.clear();
      marked_blocks_.clear();
    }
    return blocks_.size() > before;
  }

  Partition groups() const {
    Partition groups;
    groups.of_state.reserve(states_.size());
    std::vector<int> numbers(blocks_.size(), -1);
    for (const State& state : states_) {
      if (numbers[state.block] < 0) numbers[state.block] = groups.count++;
      groups.of_state.push_back(numbers[state.block]);
    }
    return groups;
  }

 private:
  struct State {
    int block;
    int place;
    // The chance of entering the block whose turn it is.
    double chance;
  };
  // A run of `order_`. The states before `unmarked` can enter that block.
  struct Block {
    int begin;
    int unmarked;
    int end;

    int size() const { return end - begin; }
  };

  void weigh(Block splitter) {
    for (int place = splitter.begin; place < splitter.end; ++place) {
      const int to = order_[place];
      for (int cell = incoming_.begin(to); cell < incoming_.end(to); ++cell) {
        const int from = incoming_.columns[cell];
        if (alone_[from]) continue;
        if (states_[from].chance == 0) entering_.push_back(from);
        states_[from].chance += incoming_.values[cell];
      }
    }
  }

  void put(int state, int place) {
    order_[place] = state;
    states_[state].place = place;
  }

  void mark(int state) {
    Block& block = blocks_[states_[state].block];
    if (block.unmarked == block.begin) {
      marked_blocks_.push_back(states_[state].block);
    }
    put(order_[block.unmarked], states_[state].place);
    put(state, block.unmarked++);
  }

  // Orders the marked states by their chances, which it resets, and lists in
  // `cuts_` where each piece of the block begins and where the last one ends.
  void find_cuts(Block block) {
    ranked_.clear();
    double least = 2;
    double most = 0;
    for (int place = block.begin; place < block.unmarked; ++place) {
      const double chance = std::exchange(states_[order_[place]].chance, 0);
      ranked_.emplace_back(chance, order_[place]);
      least = std::min(least, chance);
      most = std::max(most, chance);
    }
    cuts_.assign(1, block.begin);
    if (most - least > rounding_.at(least)) {
      std::sort(ranked_.begin(), ranked_.end(),
                [](const auto& a, const auto& b) { return a.first < b.first; });
      int place = block.begin;
      for (const auto& [chance, state] : ranked_) {
        if (chance - least > rounding_.at(least)) {
          cuts_.push_back(place);
          least = chance;
        }
        put(state, place++);
      }
    }
    cuts_.push_back(block.unmarked);
    if (block.unmarked < block.end) cuts_.push_back(block.end);
  }

  // The largest piece keeps the block's number, and any turn that is due to it.
  void split(int number) {
    find_cuts(blocks_[number]);
    std::size_t largest = 1;
    for (std::size_t k = 2; k < cuts_.size(); ++k) {
      if (cuts_[k] - cuts_[k - 1] > cuts_[largest] - cuts_[largest - 1]) {
        largest = k;
      }
    }
    for (std::size_t k = 1; k < cuts_.size(); ++k) {
      const Block piece{cuts_[k - 1], cuts_[k - 1], cuts_[k]};
      if (piece.size() == 1) alone_[order_[piece.begin]] = true;
      if (k == largest) {
        blocks_[number] = piece;
        continue;
      }
      waiting_.push_back(static_cast<int>(blocks_.size()));
      blocks_.push_back(piece);
      for (int place = piece.begin; place < piece.end; ++place) {
        states_[order_[place]].block = waiting_.back();
      }
    }
  }

  SparseRows incoming_;
  Rounding rounding_;
  std::vector<State> states_;
  // States that are a block of their own, and so need no more reading.
  std::vector<bool> alone_;
  std::vector<int> order_;
  std::vector<Block> blocks_;
  std::vector<int> waiting_, entering_, marked_blocks_, cuts_;
  std::vector<std::pair<double, int>> ranked_;
};

}  // namespace

Quotient quotient_of(const SparseRows& chain, const Partition& groups,
                     const Execution& execution) {
  const SparseRows members = members_of(groups);
  const Rounding rounding(chain);
  GroupSums of_group(groups.count);
  GroupSums of_state(groups.count);
  const auto add_row = [&](int state, GroupSums& sums) {
    for (int cell = chain.begin(state); cell < chain.end(state); ++cell) {
      sums.add(groups.of_state[chain.columns[cell]], chain.values[cell]);
    }
  };
  Quotient quotient;
  for (int group = 0; group < groups.count; ++group) {
    const int size = members.size(group);
    if (group % 1024 == 0 || size > 1024) execution.report(1);
    const int* const states = &members.columns[members.begin(group)];
    for (int k = 0; k < size; ++k) add_row(states[k], of_group);
    std::sort(of_group.groups().begin(), of_group.groups().end());
    for (const int to : of_group.groups()) {
      quotient.chain.add(to, of_group.of(to) / size);
    }
    quotient.chain.close_row();
    for (int k = 0; k < size && size > 1; ++k) {
      add_row(states[k], of_state);
      double excess = 0;
      quotient.exact &= of_state.groups().size() == of_group.groups().size();
      for (const int to : of_state.groups()) {
        const double gap = of_state.of(to) - of_group.of(to) / size;
        excess += std::max(gap, 0.0);
        quotient.exact &= std::abs(gap) <= 2 * rounding.at(of_state.of(to));
      }
      quotient.defect = std::max(quotient.defect, excess);
      of_state.clear();
    }
    of_group.clear();
  }
  return quotient;
}

Lumping coarsest_lumping(const SparseRows& chain, const Partition& first,
                         const Execution& execution) {
  Refiner refiner(chain, first);
  refiner.refine(execution);
  Lumping lumping;
  // The chance of entering a largest piece is known only as what the others
  // leave, in which rounding can hide a tiny one. Another round finds it.
  do {
    lumping.groups = refiner.groups();
    lumping.quotient = quotient_of(chain, lumping.groups, execution);
  } while (!lumping.quotient.exact && refiner.refine(execution));
  return lumping;
}

}  // namespace ergodic
