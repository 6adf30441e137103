// Transcendental functions in 32-bit fixed point. The format's quantized operators are defined by
// these approximations down to the order of their roundings, so accuracy is not a reason to change
// one. Qn stands for n fraction bits; in Q31, INT32_MAX stands for one.
#ifndef SPRAT_MATH_FIXED_H_
#define SPRAT_MATH_FIXED_H_

#include <stdint.h>

#include "sprat/kernels/fixed_point.h"

namespace sprat {

// exp(x) in Q31, for x <= 0 with 26 or 27 fraction bits.
int32_t FixedExp(int32_t x, int32_t fraction_bits);

// From Q27 to Q31.
int32_t FixedLogistic(int32_t x);
int32_t FixedTanh(int32_t x);

// log(x) in Q26, for x >= 1 in Q19.
int32_t FixedLog(int32_t x);

// 1 / x and 1 / sqrt(x) of an integer. The value of the result need not be normalized.
Multiplier FixedReciprocal(uint32_t x);  // x is not 0.
Multiplier FixedRsqrt(int32_t x);        // Gives 1 for x below 1.

// x times the multiplier, as Rescale where that does not overflow, and saturated to 31 bits where
// it would. The shift may be of any size.
int32_t RescaleSaturating(int64_t x, Multiplier m);

}  // namespace sprat

#endif  // SPRAT_MATH_FIXED_H_
