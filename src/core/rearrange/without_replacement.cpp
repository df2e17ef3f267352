#include "core/rearrange/without_replacement.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ergodic {
namespace {

// A two by two table, whose chance is inversely as the factorials of its cells.
using Cells = std::array<double, 4>;

// Is `height` at most the chance of moving `steps` balls from the last two
// cells of the likeliest table to the first two, relative to that of not doing
// so?
bool is_under(double height, const Cells& cells, double steps) {
  const auto [a, b, c, d] = cells;
  if (steps > 6) {
    // The logarithm of that ratio is a parabola in `steps`, within `error`.
    // Only a height too near the parabola needs the product below.
    const double rising = (a + 0.5) * (b + 0.5);
    const double falling = (c + 0.5) * (d + 0.5);
    const double inverse = 1 / (rising * falling);
    const double curve =
        ((a + b + 1) * falling + (c + d + 1) * rising) * inverse;
    const double reach = steps * curve;
    if (reach < 0.5) {
      // log(falling / rising) is `slope`, within its square.
      const double slope = (falling - rising) * falling * inverse;
      const double excess = std::log(height) - steps * (slope - reach / 2);
      const double error = steps * (slope * slope + reach * reach * 0.7);
      if (std::abs(excess) > error) return excess < 0;
    }
  }
  double ratio = 1;
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(steps); ++i) {
    const auto moved = static_cast<double>(i);
    ratio *= (c - moved) * (d - moved) / ((a + moved + 1) * (b + moved + 1));
    if (ratio < height) return false;
  }
  return true;
}

}  // namespace

// Multiplying a word by each of four ranges in turn gives the digits of one
// draw from their product, which is rejected as a whole in Lemire's manner
// (Brackett-Rozinsky and Lemire 2025).
void shuffle_all(Stream& stream, int* values, int size) {
  constexpr int kMostBatched = 1 << 11;
  constexpr int kBits = 52;
  constexpr std::uint64_t kWords = std::uint64_t{1} << kBits;
  const int singly = std::max(size - kMostBatched, 0);
  shuffle_front(stream, values, size, singly);
  Stream own = stream;
  values += singly;
  size -= singly;
  while (size >= 4) {
    const auto n = static_cast<std::uint64_t>(size);
    std::uint64_t word = own.bits() >> (64 - kBits);
    const auto digit = [&word](std::uint64_t range) {
      const std::uint64_t product = word * range;
      word = product % kWords;
      return product >> kBits;
    };
    const std::array digits{digit(n), digit(n - 1), digit(n - 2), digit(n - 3)};
    const std::uint64_t ways = n * (n - 1) * (n - 2) * (n - 3);
    if (word < ways && word < kWords % ways) continue;
    std::swap(values[n - 1], values[digits[0]]);
    std::swap(values[n - 2], values[digits[1]]);
    std::swap(values[n - 3], values[digits[2]]);
    std::swap(values[n - 4], values[digits[3]]);
    size -= 4;
  }
  stream = own;
  shuffle_front(stream, values, size, size - 1);
}

std::int64_t draw_hypergeometric(Stream& stream, std::int64_t good,
                                 std::int64_t bad, std::int64_t n) {
  const std::int64_t least = std::max<std::int64_t>(n - bad, 0);
  const std::int64_t most = std::min(n, good);
  if (least == most) return least;
  const auto goods = static_cast<double>(good);
  const auto bads = static_cast<double>(bad);
  const auto taken = static_cast<double>(n);
  const double all = goods + bads;
  const double mean = taken * goods / all;
  const double variance = mean * bads * (all - taken) / (all * (all - 1));
  // 2 sqrt(2 / e) and 3 - 2 sqrt(3 / e).
  const double width =
      1.7155277699214135 * std::sqrt(variance + 0.5) + 0.8989161620588988;
  const std::int64_t mode = std::clamp(
      static_cast<std::int64_t>((taken + 1) * (goods + 1) / (all + 2)), least,
      most);
  const auto peak = static_cast<double>(mode);
  const std::array<Cells, 2> ways{
      Cells{peak, bads - taken + peak, goods - peak, taken - peak},
      Cells{goods - peak, taken - peak, peak, bads - taken + peak}};
  while (true) {
    const double u = stream.uniform();
    const double x = mean + 0.5 + width * (stream.uniform() - 0.5) / u;
    if (x < static_cast<double>(least) || x >= static_cast<double>(most + 1)) {
      continue;
    }
    const auto k = static_cast<std::int64_t>(x);
    if (is_under(u * u, ways[k < mode ? 1 : 0],
                 static_cast<double>(std::abs(k - mode)))) {
      return k;
    }
  }
}

}  // namespace ergodic
