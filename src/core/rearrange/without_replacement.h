// Draws without replacement.
#pragma once

#include <cstdint>
#include <utility>

#include "core/random/stream.h"

namespace ergodic {

// Exactly uniform on 0, ..., n - 1, for n >= 1. Lemire's multiplication almost
// never rejects, which makes a shuffle several times faster than masking does.
inline int draw_index(Stream& stream, int n) {
  const std::uint32_t range = static_cast<std::uint32_t>(n);
  while (true) {
    const std::uint64_t product = (stream.bits() >> 32) * range;
    const std::uint32_t low = static_cast<std::uint32_t>(product);
    if (low >= range || low >= (0U - range) % range) {
      return static_cast<int>(product >> 32);
    }
  }
}

// Puts a uniform sample of `chosen` of the `size` values first, in uniform
// order.
inline void shuffle_front(Stream& stream, int* values, int size, int chosen) {
  // A copy can stay in registers.
  Stream own = stream;
  for (int i = 0; i < chosen; ++i) {
    std::swap(values[i], values[i + draw_index(own, size - i)]);
  }
  stream = own;
}

// A uniform order, from a quarter of the random numbers if `size` is small.
void shuffle_all(Stream& stream, int* values, int size);

// The good balls among `n` drawn from `good` and `bad` ones, by Stadlober's
// (1990) ratio of uniforms, in constant expected time.
std::int64_t draw_hypergeometric(Stream& stream, std::int64_t good,
                                 std::int64_t bad, std::int64_t n);

}  // namespace ergodic
