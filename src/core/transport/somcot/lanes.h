// SIMD arithmetic on four doubles at once, from one source for the portable
// and the AVX2 instructions.
#pragma once

#include <cstdint>

#include "core/support/instructions.h"

// Code takes the instructions of the function into which it is inlined, so all
// that with_instructions() calls must have this mark.
#define ERGODIC_INLINE [[gnu::always_inline]] inline

namespace ergodic::somcot {

constexpr int kLanes = 4;
// Is added to divisors, as those of empty lanes are zero.
constexpr double kTiny = 1e-290;

struct alignas(32) Lanes {
  using Doubles = double __attribute__((vector_size(32)));

  ERGODIC_INLINE Lanes() : Lanes(0.0) {}
  // Implicit, so that formulas can mix numbers and lanes. GCC makes the sum a
  // broadcast, where a list of four would be built piece by piece.
  ERGODIC_INLINE Lanes(double all) : values(Doubles{} + all) {}
  ERGODIC_INLINE explicit Lanes(const Doubles& each) : values(each) {}
  // GCC's own copies would go through memory, in halves.
  ERGODIC_INLINE Lanes(const Lanes& other) : values(other.values) {}
  ERGODIC_INLINE Lanes& operator=(const Lanes& other) {
    values = other.values;
    return *this;
  }

  double& operator[](int lane) {
    return reinterpret_cast<double*>(&values)[lane];
  }
  double operator[](int lane) const { return values[lane]; }
  double sum() const { return values[0] + values[1] + values[2] + values[3]; }

  Doubles values;
};

ERGODIC_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
  return Lanes(a.values + b.values);
}
ERGODIC_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
  return Lanes(a.values - b.values);
}
ERGODIC_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
  return Lanes(a.values * b.values);
}
ERGODIC_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
  return Lanes(a.values / b.values);
}
ERGODIC_INLINE void operator+=(Lanes& a, const Lanes& b) {
  a.values += b.values;
}
ERGODIC_INLINE Lanes max(const Lanes& a, const Lanes& b) {
  return Lanes(a.values > b.values ? a.values : b.values);
}
ERGODIC_INLINE Lanes min(const Lanes& a, const Lanes& b) {
  return Lanes(a.values < b.values ? a.values : b.values);
}
ERGODIC_INLINE Lanes clip(const Lanes& a, double radius) {
  return min(max(a, -radius), radius);
}

// The exponential, to a relative error of 1e-14. Its argument is first clipped
// at 230, so that a product of three results is still finite.
ERGODIC_INLINE Lanes clipped_exp(const Lanes& exponent) {
  using Bits = std::uint64_t __attribute__((vector_size(32)));
  // Adding this rounds to a whole number k, and leaves k + 1023 in the low
  // bits. Shifted into the exponent field, they are 2^k.
  constexpr double kRounder = 0x1.8p52 + 1023;
  const Lanes x = clip(exponent, 230);
  const Lanes shifted = x * 1.4426950408889634 + kRounder;
  const Lanes power((Lanes::Doubles)((Bits)shifted.values << 52));
  const Lanes r = x - (shifted - kRounder) * 0.6931471805599453;
  // Taylor's series to degree 11, in short chains that the processor overlaps.
  const Lanes r2 = r * r;
  const Lanes r4 = r2 * r2;
  const Lanes low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const Lanes middle =
      (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const Lanes high = (1.0 / 40320 + r * (1.0 / 362880)) +
                     r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
  return power * (low + r4 * (middle + r4 * high));
}

#ifdef ERGODIC_AVX2
template <typename Work>
[[gnu::flatten]] ERGODIC_AVX2 void with_avx2(const Work& work) {
  work();
}
#endif

// Calls work(), compiled for `instructions`.
template <typename Work>
void with_instructions([[maybe_unused]] Instructions instructions,
                       const Work& work) {
#ifdef ERGODIC_AVX2
  if (instructions == Instructions::kAvx2) return with_avx2(work);
#endif
  work();
}

}  // namespace ergodic::somcot
