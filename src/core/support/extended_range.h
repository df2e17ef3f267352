// Extended-range arithmetic: floating point that neither underflows nor
// overflows, because the exponent is kept in an integer of its own.
#pragma once

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <vector>

namespace ergodic {

// A double times a power of 2^512. It rounds as a double does. The stationary
// distribution of a long queue spans far more than the 616 decades of a double.
class ExtendedRange {
 public:
  ExtendedRange() = default;
  // `value` must be finite. Implicit, so that templates mix the two types.
  ExtendedRange(double value) : ExtendedRange(value, 0) { rescale(); }

  // Zero or infinite beyond the range of a double.
  double value() const {
    return scale_ == 0 ? digits_
                       : std::ldexp(digits_, 512 * std::clamp(scale_, -4, 4));
  }
  double log() const { return std::log(digits_) + scale_ * kLogStep; }
  bool is_zero() const { return digits_ == 0; }

  ExtendedRange sqrt() const {
    const int odd = scale_ & 1;
    return {std::sqrt(digits_) * (odd != 0 ? 0x1p256 : 1), (scale_ - odd) / 2};
  }

  friend ExtendedRange operator*(ExtendedRange a, ExtendedRange b) {
    return {a.digits_ * b.digits_, a.scale_ + b.scale_};
  }
  friend ExtendedRange operator/(ExtendedRange a, ExtendedRange b) {
    return {a.digits_ / b.digits_, a.scale_ - b.scale_};
  }
  friend ExtendedRange operator+(ExtendedRange a, ExtendedRange b) {
    if (a.scale_ == b.scale_) return {a.digits_ + b.digits_, a.scale_};
    if (a.scale_ < b.scale_) std::swap(a, b);
    if (a.scale_ - b.scale_ > 1) return a;
    return {a.digits_ + b.digits_ * 0x1p-512, a.scale_};
  }
  ExtendedRange& operator+=(ExtendedRange other) {
    return *this = *this + other;
  }

 private:
  static constexpr double kLogStep = 512 * 0.693147180559945309417;
  // The scale of zero. It is below that of every other number, and the sum of
  // two scales still fits in an int.
  static constexpr int kZeroScale = -(1 << 29);

  ExtendedRange(double digits, int scale) : digits_(digits), scale_(scale) {
    rescale();
  }

  // One step towards 2^-256 <= |digits| < 2^256.
  void rescale() {
    const double size = std::abs(digits_);
    if (size >= 0x1p256) {
      digits_ *= 0x1p-512;
      ++scale_;
    } else if (size < 0x1p-256) {
      digits_ *= 0x1p512;
      scale_ = size == 0 ? kZeroScale : scale_ - 1;
    }
  }

  double digits_ = 0;
  int scale_ = kZeroScale;
};

using ExtendedVector = std::vector<ExtendedRange>;

// Tells whether this thread's arithmetic on doubles has underflowed or
// overflowed since the watch was made, so that the work should be repeated with
// ExtendedRange.
class RangeWatch {
 public:
  RangeWatch() { std::feclearexcept(kEvents); }
  bool tripped() const { return std::fetestexcept(kEvents) != 0; }

 private:
  static constexpr int kEvents = FE_UNDERFLOW | FE_OVERFLOW;
};

}  // namespace ergodic
