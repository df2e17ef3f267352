#include "core/panel/flow.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/support/product.h"

namespace ergodic {
namespace {

// The series ends at this share of the last term that some move depends on.
constexpr double kNegligible = 1e-11;
// Past this mean number of ticks, the unscaled weights would near overflow.
constexpr double kMostTicks = 400;
// Enough terms for a mean of one tick.
constexpr int kFlowTerms = 18;
// The widths of padded rows.
constexpr int kNarrow = 4;
constexpr int kWide = 8;

template <int kWidth>
using Padded = Eigen::Array<double, kWidth, 1>;
template <int kWidth>
using Square = Eigen::Array<double, kWidth, kWidth>;

// The columns of `matrix`, weighted by `v`. Adding in pairs shortens the chain
// of additions that each tick waits for.
template <int kWidth>
EIGEN_ALWAYS_INLINE Padded<kWidth> mix(const Square<kWidth>& matrix,
                                       const Padded<kWidth>& v) {
  const auto pair = [&](int i) -> Padded<kWidth> {
    return v[i] * matrix.col(i) + v[i + 1] * matrix.col(i + 1);
  };
  if constexpr (kWidth == kNarrow) {
    return pair(0) + pair(2);
  } else {
    return (pair(0) + pair(2)) + (pair(4) + pair(6));
  }
}

int longest_route(const SparseRows& cells) {
  int longest = 1;
  std::vector<int> distance;
  std::vector<int> queue;
  for (int start = 0; start < cells.n_rows(); ++start) {
    distance.assign(cells.n_rows(), -1);
    distance[start] = 0;
    queue.assign(1, start);
    for (std::size_t at = 0; at < queue.size(); ++at) {
      const int from = queue[at];
      for (int cell = cells.begin(from); cell < cells.end(from); ++cell) {
        const int to = cells.columns[cell];
        if (distance[to] >= 0) continue;
        distance[to] = distance[from] + 1;
        longest = std::max(longest, distance[to]);
        queue.push_back(to);
      }
    }
  }
  return longest;
}

// 1 for each state that the cells with a positive `move` lead to from those
// with a positive `seed`, and otherwise 0.
Vector reached(const double* seed, int size, const std::vector<int>& from,
               const std::vector<int>& to, const std::vector<double>& move) {
  Vector marks = (Vector::Map(seed, size).array() > 0).cast<double>();
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t cell = 0; cell < move.size(); ++cell) {
      if (move[cell] > 0 && marks[from[cell]] > marks[to[cell]]) {
        marks[to[cell]] = 1;
        grew = true;
      }
    }
  }
  return marks;
}

}  // namespace

Flow::Flow(const Process& process)
    : process_(&process),
      size_(process.n_true()),
      width_(size_ <= kNarrow ? kNarrow : std::max(size_, kWide)),
      all_timed_(process.all_timed()) {
  if (!process.continuous) return;
  const SparseRows& cells = process.moves.cells;
  depth_ = longest_route(cells);
  to_ = cells.columns;
  for (int from = 0; from < size_; ++from) {
    from_.insert(from_.end(), cells.size(from), from);
  }
  leaving_ = stay_ = later_ = now_ = std::vector<double>(width_);
  move_ = std::vector<double>(to_.size());
  open_.assign(to_.size(), 1);
  if (width_ <= kWide) dense_.resize(static_cast<std::size_t>(width_) * width_);
}

void Flow::load(const double* rates, bool watched) {
  const SparseRows& cells = process_->moves.cells;
  rates_ = rates;
  speed_ = std::numeric_limits<double>::min();
  for (int i = 0; i < size_; ++i) {
    leaving_[i] =
        std::accumulate(rates + cells.begin(i), rates + cells.end(i), 0.0);
    speed_ = std::max(speed_, leaving_[i]);
  }
  if (watched != watched_) {
    for (std::size_t cell = 0; cell < to_.size(); ++cell) {
      open_[cell] = watched && process_->timed[to_[cell]] ? 0 : 1;
    }
    watched_ = watched;
  }
  const double tick = 1 / speed_;
  for (int i = 0; i < size_; ++i) stay_[i] = (speed_ - leaving_[i]) * tick;
  for (std::size_t cell = 0; cell < to_.size(); ++cell) {
    move_[cell] = open_[cell] * rates[cell] * tick;
  }
  if (dense_.empty()) return;
  for (int i = 0; i < size_; ++i) dense_[i * width_ + i] = stay_[i];
  for (std::size_t cell = 0; cell < to_.size(); ++cell) {
    dense_[from_[cell] * width_ + to_[cell]] = move_[cell];
  }
}

bool Flow::is_long(double lag) const { return !(speed_ * lag <= kMostTicks); }

template <int kWidth>
void Flow::tick_densely() {
  const Square<kWidth> step = Square<kWidth>::Map(dense_.data());
  double* at = ticks_.data();
  Padded<kWidth> v = Padded<kWidth>::Map(at);
  Padded<kWidth> sum = v;
  for (int k = 1; k < n_ticks_; ++k) {
    v = mix<kWidth>(step, v);
    at += kWidth;
    Padded<kWidth>::Map(at) = v;
    sum += weights_[k] * v;
  }
  Padded<kWidth>::Map(now_.data()) = sum;
}

template <int kWidth>
void Flow::untick_densely(double* b, double* derivatives) const {
  const Square<kWidth> back = Square<kWidth>::Map(dense_.data()).transpose();
  Padded<kWidth> end = Padded<kWidth>::Zero();
  std::copy_n(b, size_, end.data());
  Padded<kWidth> later = weights_[n_ticks_ - 1] * end;
  Square<kWidth> sums = Square<kWidth>::Zero();
  for (int k = n_ticks_ - 2; k >= 0; --k) {
    const double* const v = &ticks_[static_cast<std::size_t>(k) * kWidth];
    for (int i = 0; i < kWidth; ++i) sums.col(i) += v[i] * later;
    later = weights_[k] * end + mix<kWidth>(back, later);
  }
  for (std::size_t cell = 0; cell < to_.size(); ++cell) {
    const int from = from_[cell];
    derivatives[cell] = open_[cell] * sums(to_[cell], from) - sums(from, from);
  }
  std::copy_n(later.data(), size_, b);
}

void Flow::tick(const double* a, double mean) {
  weights_.assign(1, 1);
  double weight = 1;
  double least = 0;
  for (int k = 1; k <= depth_ || k <= mean || weight > least; ++k) {
    weight *= mean / k;
    weights_.push_back(weight);
    if (k <= depth_ || k <= mean) least = kNegligible * weight;
  }
  n_ticks_ = static_cast<int>(weights_.size());
  const std::size_t needed = static_cast<std::size_t>(n_ticks_) * width_;
  if (ticks_.size() < needed) ticks_.resize(needed);
  double* last = ticks_.data();
  std::copy_n(a, size_, last);
  if (width_ == kNarrow) return tick_densely<kNarrow>();
  if (width_ == kWide) return tick_densely<kWide>();
  const int n_cells = static_cast<int>(to_.size());
  std::copy_n(a, size_, now_.data());
  for (int k = 1; k < n_ticks_; ++k, last += size_) {
    double* const next = last + size_;
    for (int i = 0; i < size_; ++i) next[i] = stay_[i] * last[i];
    for (int cell = 0; cell < n_cells; ++cell) {
      next[to_[cell]] += move_[cell] * last[from_[cell]];
    }
    for (int i = 0; i < size_; ++i) now_[i] += weights_[k] * next[i];
  }
}

void Flow::untick(double* b, double* derivatives) {
  if (width_ == kNarrow) return untick_densely<kNarrow>(b, derivatives);
  if (width_ == kWide) return untick_densely<kWide>(b, derivatives);
  const int n_cells = static_cast<int>(to_.size());
  std::fill_n(derivatives, n_cells, 0.0);
  double* later = later_.data();
  double* now = now_.data();
  for (int i = 0; i < size_; ++i) later[i] = weights_[n_ticks_ - 1] * b[i];
  for (int k = n_ticks_ - 2; k >= 0; --k, std::swap(now, later)) {
    const double* const v = &ticks_[static_cast<std::size_t>(k) * size_];
    for (int i = 0; i < size_; ++i) {
      now[i] = weights_[k] * b[i] + stay_[i] * later[i];
    }
    for (int cell = 0; cell < n_cells; ++cell) {
      const int from = from_[cell];
      const double there = later[to_[cell]];
      now[from] += move_[cell] * there;
      derivatives[cell] += v[from] * (open_[cell] * there - later[from]);
    }
  }
  std::copy_n(later, size_, b);
}

double Flow::stay_put(double* a, double lag) const {
  double slowest = HUGE_VAL;
  for (int i = 0; i < size_; ++i) {
    if (a[i] > 0) slowest = std::min(slowest, leaving_[i]);
  }
  for (int i = 0; i < size_; ++i) {
    if (a[i] > 0 && leaving_[i] > slowest) {
      a[i] *= std::exp((slowest - leaving_[i]) * lag);
    }
  }
  return -slowest * lag;
}

Flow::Squared Flow::square(const double* a, const double* b, double lag,
                           bool integrate) const {
  // A state off the way from a to b could hold nearly all the mass, and make
  // the rest underflow.
  Vector kept = reached(a, size_, from_, to_, move_);
  if (b != nullptr)
    kept.array() *= reached(b, size_, to_, from_, move_).array();
  Matrix step = Vector::Map(stay_.data(), size_).asDiagonal();
  for (std::size_t cell = 0; cell < to_.size(); ++cell) {
    step(from_[cell], to_[cell]) = move_[cell];
  }
  step = kept.asDiagonal() * step * kept.asDiagonal();

  const int squarings = std::ilogb(speed_ * lag) + 1;
  const double mean = std::ldexp(speed_ * lag, -squarings);
  Matrix power = kept.asDiagonal();
  Matrix mixed = Matrix::Zero(size_, size_);
  Squared result{power, mixed, -mean};
  for (int k = 1; k <= kFlowTerms; ++k) {
    if (integrate) {
      const Vector column = power.lazyProduct(Vector::Map(b, size_)) / speed_;
      const Vector row = kept.cwiseProduct(Vector::Map(a, size_));
      mixed = product(mixed, step, {}) + column.lazyProduct(row.transpose());
      mixed *= mean / k;
      result.integral += mixed;
    }
    power = mean / k * product(power, step, {});
    result.chain += power;
  }
  for (int i = 0; i < squarings; ++i) {
    if (integrate) {
      result.integral = product(result.chain, result.integral, {}) +
                        product(result.integral, result.chain, {});
    }
    result.chain = product(result.chain, result.chain, {});
    const double largest = result.chain.maxCoeff();
    if (largest == 0) break;
    result.chain /= largest;
    result.integral /= largest;
    result.log_scale = 2 * result.log_scale + std::log(largest);
  }
  return result;
}

double Flow::forward(double* a, double lag, const double* wanted) {
  if (!std::isfinite(speed_ * lag)) return -HUGE_VAL;
  if (all_timed_ && watched_) return stay_put(a, lag);
  if (is_long(lag)) {
    const Squared squared = square(a, wanted, lag, false);
    Vector::Map(a, size_) =
        squared.chain.transpose().lazyProduct(Vector::Map(a, size_)).eval();
    return squared.log_scale;
  }
  tick(a, speed_ * lag);
  std::copy_n(now_.data(), size_, a);
  return -speed_ * lag;
}

void Flow::backward(const double* a, double* b, double lag, bool repeated,
                    double* derivatives) {
  const int n_cells = static_cast<int>(to_.size());
  double unit = 1;
  if (all_timed_ && watched_) {
    for (int i = 0; i < size_; ++i) b[i] = a[i] > 0 ? b[i] : 0;
    stay_put(b, lag);
    for (int cell = 0; cell < n_cells; ++cell) {
      derivatives[cell] = -lag * a[from_[cell]] * b[from_[cell]];
    }
  } else if (is_long(lag)) {
    const Squared squared = square(a, b, lag, true);
    for (int cell = 0; cell < n_cells; ++cell) {
      const int from = from_[cell];
      derivatives[cell] = open_[cell] * squared.integral(to_[cell], from) -
                          squared.integral(from, from);
    }
    Vector::Map(b, size_) =
        squared.chain.lazyProduct(Vector::Map(b, size_)).eval();
  } else {
    if (!repeated) tick(a, speed_ * lag);
    untick(b, derivatives);
    unit = 1 / speed_;
  }
  const double scale = 1 / std::inner_product(a, a + size_, b, 0.0);
  for (int i = 0; i < size_; ++i) b[i] *= scale;
  for (int cell = 0; cell < n_cells; ++cell) {
    derivatives[cell] *= rates_[cell] * unit * scale;
  }
}

}  // namespace ergodic
