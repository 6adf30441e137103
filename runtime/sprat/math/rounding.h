// The parts of a float, and the exact operations on them.
#ifndef SPRAT_MATH_ROUNDING_H_
#define SPRAT_MATH_ROUNDING_H_

#include <stdint.h>

#include "sprat/base/utility.h"

namespace sprat {

inline constexpr float kInfinity = __builtin_inff();
inline constexpr float kNotANumber = __builtin_nanf("");
inline constexpr float kLargestFloat = __FLT_MAX__;

inline bool IsNan(float x) { return __builtin_isnan(x) != 0; }
inline bool IsFinite(float x) { return (BitCast<uint32_t>(x) << 1) < 0xFF000000U; }
inline float Abs(float x) { return __builtin_fabsf(x); }
inline float CopySign(float magnitude, float sign) { return __builtin_copysignf(magnitude, sign); }

// 2^exponent, for an exponent in [-126, 127].
inline float PowerOfTwo(int32_t exponent) {
  return BitCast<float>(static_cast<uint32_t>(exponent + 127) << 23);
}

// The number digits * 2^exponent, with digits in [2^23, 2^24).
struct FloatParts {
  uint32_t digits;
  int32_t exponent;
};

// The magnitude of `x`, which is finite and not zero.
FloatParts SplitFloat(float x);

float Truncate(float x);
float Floor(float x);
float Ceil(float x);
// Halves go away from zero.
float Round(float x);
// Halves go to the even neighbour.
float RoundToEven(float x);

// As Round, for a magnitude below 2^31. The addend is the float just below a half, which carries
// exactly the values from a half on.
inline int32_t NearestInteger(float x) {
  return static_cast<int32_t>(x + CopySign(0.49999997F, x));
}

// x minus a whole multiple of y, with the sign of x and a magnitude below y's. Exact.
float Fmod(float x, float y);

// IEEE half precision, as its bits. Narrowing rounds to even.
float HalfToFloat(uint16_t half);
uint16_t FloatToHalf(float x);

}  // namespace sprat

#endif  // SPRAT_MATH_ROUNDING_H_
