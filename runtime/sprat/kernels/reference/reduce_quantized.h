// Sums, means and products of a quantized tensor.
#ifndef SPRAT_KERNELS_REFERENCE_REDUCE_QUANTIZED_H_
#define SPRAT_KERNELS_REFERENCE_REDUCE_QUANTIZED_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/reduction.h"
#include "sprat/kernels/reference/result_stage.h"

namespace sprat {

// An output is output.Apply(the sum of its stored inputs - count * input_zero_point).
struct QuantizedSum {
  int32_t count;
  int32_t input_zero_point;
  // For a mean the multiplier holds the division, and its value may then be below 2^30.
  ResultStage output;
};

// The most 8-bit elements whose sum is sure to fit in 32 bits.
inline constexpr int32_t kMaxByteSumCount = 1 << 23;

struct SumParams {
  Reduction reduction;
  QuantizedSum sum;
  DataType type;
};

Code SumInt8(Step step);  // For a count up to kMaxByteSumCount.
Code SumQuantized(Step step);

// Each factor and the result are scaled by output.multiplier.
Code ReduceProdQuantized(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_REDUCE_QUANTIZED_H_
