#ifndef SPRAT_BACKENDS_X86_KERNELS_POOL_H_
#define SPRAT_BACKENDS_X86_KERNELS_POOL_H_

#include "sprat/kernels/step.h"

namespace sprat {

inline constexpr int32_t kLeastPoolChannels = 8;
// A float then holds a sum of bytes exactly, and their mean closely enough to round it.
inline constexpr int32_t kMostAveragedTaps = 1 << 15;

// These take PoolParamsOf.
Code AveragePoolFloatX86(Step step);
Code AveragePoolInt8X86(Step step);
Code MaxPoolFloatX86(Step step);
Code MaxPoolInt8X86(Step step);

// Takes SlabSumParams.
Code SumInt8X86(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_X86_KERNELS_POOL_H_
