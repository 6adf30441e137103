// The integer rounding rules of quantized inference. Every kernel must give these exact results.
#ifndef SPRAT_KERNELS_FIXED_POINT_H_
#define SPRAT_KERNELS_FIXED_POINT_H_

#include <stdint.h>

namespace sprat {

// The real number value * 2^(shift - 31). The value is 0, or its magnitude is in [2^30, 2^31).
struct Multiplier {
  int32_t value;
  int32_t shift;  // In [-31, 30].
};

// Two's complement arithmetic, for sums that an extreme model can overflow.
constexpr int32_t WrappingAdd(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}
constexpr int32_t WrappingSubtract(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) - static_cast<uint32_t>(b));
}
constexpr int32_t WrappingMultiply(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) * static_cast<uint32_t>(b));
}
constexpr int32_t WrappingShiftLeft(int32_t x, int32_t shift) {
  return static_cast<int32_t>(static_cast<uint32_t>(x) << shift);
}

// a * b / 2^31, with halves rounded up. The one product that does not fit saturates.
constexpr int32_t RoundingHighMultiply(int32_t a, int32_t b) {
  if (a == INT32_MIN && b == INT32_MIN) return INT32_MAX;
  return static_cast<int32_t>((int64_t{a} * b + (int64_t{1} << 30)) >> 31);
}

// x / 2^shift, with halves rounded away from zero. `shift` is in [0, 31].
constexpr int32_t RoundingShiftRight(int32_t x, int32_t shift) {
  const uint32_t mask = (uint32_t{1} << shift) - 1;
  const uint32_t last_down = (mask >> 1) + (x < 0 ? 1 : 0);
  return (x >> shift) + ((static_cast<uint32_t>(x) & mask) > last_down ? 1 : 0);
}

// x times the multiplier, rounded twice: once in the multiply and once in the shift.
constexpr int32_t Rescale(int32_t x, Multiplier m) {
  if (m.shift > 0) return RoundingHighMultiply(WrappingShiftLeft(x, m.shift), m.value);
  return RoundingShiftRight(RoundingHighMultiply(x, m.value), -m.shift);
}

// The rule for the 64-bit accumulators of int16 layers: the multiplier is cut to 16 bits, and the
// product is rounded once, halves up. Needs a shift below 15.
constexpr int32_t RescaleWide(int64_t x, Multiplier m) {
  const int32_t narrow = m.value < 0x7FFF0000 ? (m.value + 0x8000) >> 16 : 0x7FFF;
  const int32_t shift = 15 - m.shift;
  const uint64_t product = static_cast<uint64_t>(x) * static_cast<uint64_t>(int64_t{narrow});
  return static_cast<int32_t>(static_cast<int64_t>(product + (uint64_t{1} << (shift - 1))) >>
                              shift);
}

}  // namespace sprat

#endif  // SPRAT_KERNELS_FIXED_POINT_H_
