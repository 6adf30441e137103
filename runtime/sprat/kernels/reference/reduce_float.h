// Reductions of a float tensor.
#ifndef SPRAT_KERNELS_REFERENCE_REDUCE_FLOAT_H_
#define SPRAT_KERNELS_REFERENCE_REDUCE_FLOAT_H_

#include "sprat/kernels/reference/reduction.h"

namespace sprat {

struct ReduceFloatParams {
  Reduction reduction;
  float divisor;  // For a sum: 1, or the count of a mean.
};

Code SumFloat(Step step);
Code ReduceProdFloat(Step step);
// Both skip NaN.
Code ReduceMaxFloat(Step step);
Code ReduceMinFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_REDUCE_FLOAT_H_
