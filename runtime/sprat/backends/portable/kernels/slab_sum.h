#ifndef SPRAT_BACKENDS_PORTABLE_KERNELS_SLAB_SUM_H_
#define SPRAT_BACKENDS_PORTABLE_KERNELS_SLAB_SUM_H_

#include "sprat/kernels/reference/reduce_quantized.h"
#include "sprat/kernels/step.h"

namespace sprat {

// MEAN or SUM of int8[outer][sum.count][inner], over the middle.
struct SlabSumParams {
  Ref input;
  Ref output;
  int32_t outer;
  int32_t inner;
  QuantizedSum sum;
};

}  // namespace sprat

#endif  // SPRAT_BACKENDS_PORTABLE_KERNELS_SLAB_SUM_H_
