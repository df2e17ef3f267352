#include "core/model/stack_sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace ergodic {
namespace {

constexpr std::int64_t kCheckMask = (1 << 16) - 1;
// Single cards are all kept, in case of a replay: this bounds their memory.
constexpr double kLongestReserve = 2e7;

}  // namespace

StackSampler::StackSampler(const SparseRows& chain, double caution)
    : chain_(chain), rows_(chain), forecast_(chain), caution_(caution) {}

// A replay costs the whole path, so its chance must fall as the path grows.
double StackSampler::surprise(double steps) const {
  return caution_ * std::log(steps * chain_.n_states());
}

double StackSampler::batch_cost(double size) const {
  const double cells = chain_.n_cells();
  return std::pow(chain_.n_states(), 2) / 4 + cells +
         std::min(size, RowSampler::kBinomialCost * cells);
}

// Zero once a batch would cost more than walking its steps.
double StackSampler::batch_size(double left, double surprise) const {
  const double size = forecast_.safe_steps(left, surprise);
  return size > left / 8 && batch_cost(size) < RowSampler::kStepCost * size
             ? size
             : 0;
}

double StackSampler::cost(double steps) const {
  const double risk = surprise(steps);
  double total = 0;
  double left = steps;
  for (double size = 0; (size = batch_size(left, risk)) > 0; left -= size) {
    total += batch_cost(size);
  }
  return left == steps || left > kLongestReserve
             ? std::numeric_limits<double>::infinity()
             : total + 1.5 * RowSampler::kStepCost * left;
}

int StackSampler::run(int start, std::int64_t steps, Stream& stream,
                      Stacks& stacks, const Worker& worker) const {
  stacks.counts.assign(chain_.n_cells(), 0);
  stacks.tokens.assign(chain_.n_states(), 0);
  stacks.tokens[start] = 1;
  stacks.n_batches = 0;
  stacks.singles.clear();

  std::int64_t left = steps;
  const double risk = surprise(static_cast<double>(steps));
  while (draw_batch(batch_size(static_cast<double>(left), risk), left, stream,
                    stacks)) {
  }
  const int end = settle(left, stream, stacks, worker)
                      ? finish(left, stream, stacks, worker)
                      : -1;
  stacks.replayed = end < 0;
  if (stacks.replayed) return replay(start, steps, stream, stacks, worker);
  for (const int cell : stacks.singles) ++stacks.counts[cell];
  return end;
}

// A token stands where a move has arrived; a negative one, where a card was
// taken before the path came.
bool StackSampler::draw_batch(double size, std::int64_t& left, Stream& stream,
                              Stacks& stacks) const {
  if (size == 0) return false;
  forecast_.visits(stacks.tokens, size, stacks.visits);
  double total = 0;
  for (double& visits : stacks.visits) {
    visits = std::floor(std::max(0.0, visits));
    total += visits;
  }
  if (total == 0 || total > static_cast<double>(left)) return false;

  if (stacks.batches.size() == stacks.n_batches) stacks.batches.emplace_back();
  CellCounts& batch = stacks.batches[stacks.n_batches++];
  batch.assign(chain_.n_cells(), 0);
  for (int state = 0; state < chain_.n_states(); ++state) {
    const std::int64_t taken = static_cast<std::int64_t>(stacks.visits[state]);
    rows_.draw_many(state, taken, stream, batch.data());
    stacks.tokens[state] -= taken;
    left -= taken;
  }
  for (int cell = 0; cell < chain_.n_cells(); ++cell) {
    stacks.counts[cell] += batch[cell];
    stacks.tokens[chain_.columns[cell]] += batch[cell];
  }
  return true;
}

// Walks tokens into the deficits until one token is left. False if the steps
// run out first.
bool StackSampler::settle(std::int64_t& left, Stream& stream, Stacks& stacks,
                          const Worker& worker) const {
  std::vector<std::int64_t>& tokens = stacks.tokens;
  std::int64_t deficit = 0;
  for (const std::int64_t n : tokens) deficit -= std::min<std::int64_t>(n, 0);
  for (int source = 0; deficit > 0; --deficit) {
    while (tokens[source] <= 0) ++source;
    --tokens[source];
    int state = source;
    do {
      if (left == 0) return false;
      if ((--left & kCheckMask) == kCheckMask) worker.checkpoint();
      const RowSampler::Move move = rows_.draw(state, stream);
      stacks.singles.push_back(move.cell);
      state = move.to;
    } while (tokens[state] >= 0);
    ++tokens[state];
  }
  return true;
}

// The final state of the last walk, or -1 if the walk missed a state.
int StackSampler::finish(std::int64_t left, Stream& stream, Stacks& stacks,
                         const Worker& worker) const {
  int state = static_cast<int>(
      std::find(stacks.tokens.begin(), stacks.tokens.end(), 1) -
      stacks.tokens.begin());
  stacks.unmet.assign(chain_.n_states(), 1);
  stacks.unmet[state] = 0;
  stacks.singles.resize(stacks.singles.size() + left);
  int* const end = stacks.singles.data() + stacks.singles.size();
  Stream local = stream;
  for (; left > 0; --left) {
    if ((left & kCheckMask) == 0) worker.checkpoint();
    const RowSampler::Move move = rows_.draw(state, local);
    end[-left] = move.cell;
    state = move.to;
    stacks.unmet[state] = 0;
  }
  stream = local;
  return std::count(stacks.unmet.begin(), stacks.unmet.end(), 1) == 0 ? state
                                                                      : -1;
}

int StackSampler::replay(int state, std::int64_t steps, Stream& stream,
                         Stacks& stacks, const Worker& worker) const {
  // Each state's single cards, with the top one last.
  std::vector<std::vector<int>> singles(chain_.n_states());
  for (auto cell = stacks.singles.rbegin(); cell != stacks.singles.rend();
       ++cell) {
    const auto next_row =
        std::upper_bound(chain_.offsets.begin(), chain_.offsets.end(), *cell);
    singles[next_row - chain_.offsets.begin() - 1].push_back(*cell);
  }
  const auto top_card = [&](int at) {
    // The order within a batch is uniform: draw from it without replacement.
    for (std::size_t i = 0; i < stacks.n_batches; ++i) {
      std::int64_t* const cards = stacks.batches[i].data();
      const std::int64_t size = std::accumulate(
          cards + chain_.begin(at), cards + chain_.end(at), std::int64_t{0});
      if (size == 0) continue;
      std::int64_t place = static_cast<std::int64_t>(stream.below(size));
      int cell = chain_.begin(at);
      while ((place -= cards[cell]) >= 0) ++cell;
      --cards[cell];
      return cell;
    }
    if (singles[at].empty()) return rows_.draw_cell(at, stream);
    const int cell = singles[at].back();
    singles[at].pop_back();
    return cell;
  };
  std::fill(stacks.counts.begin(), stacks.counts.end(), 0);
  for (; steps > 0; --steps) {
    if ((steps & kCheckMask) == 0) worker.checkpoint();
    const int cell = top_card(state);
    ++stacks.counts[cell];
    state = chain_.columns[cell];
  }
  return state;
}

}  // namespace ergodic
