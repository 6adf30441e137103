// The square root, correctly rounded.
#ifndef SPRAT_MATH_ROOT_H_
#define SPRAT_MATH_ROOT_H_

#include "sprat/math/rounding.h"

namespace sprat {

// In integer arithmetic, for processors without the instruction.
float SoftSqrt(float x);

// The compiler's builtin would call the C library for a negative argument.
inline float Sqrt(float x) {
#if defined(__arm__) && defined(__ARM_FP)
  __asm__("vsqrt.f32 %0, %0" : "+t"(x));
  return x;
#elif defined(__x86_64__)
  __asm__("sqrtss %0, %0" : "+x"(x));
  return x;
#else
  return SoftSqrt(x);
#endif
}

}  // namespace sprat

#endif  // SPRAT_MATH_ROOT_H_
