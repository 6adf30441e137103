// Float ADD and MUL, for a unit whose comparisons cost four times as much as its arithmetic.
#ifndef SPRAT_BACKENDS_DSP_KERNELS_FLOAT_BINARY_H_
#define SPRAT_BACKENDS_DSP_KERNELS_FLOAT_BINARY_H_

#include "sprat/kernels/step.h"

namespace sprat {

// Both take BinaryFloatParams.
Code AddFloatDsp(Step step);
Code MulFloatDsp(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_DSP_KERNELS_FLOAT_BINARY_H_
