// Pools, means and sums of int8 tensors with at least 4 channels, which are taken 4 at a time.
#ifndef SPRAT_BACKENDS_DSP_KERNELS_POOL_H_
#define SPRAT_BACKENDS_DSP_KERNELS_POOL_H_

#include <stdint.h>

#include "sprat/backends/portable/kernels/slab_sum.h"
#include "sprat/kernels/step.h"

namespace sprat {

// These two take PoolParams.
Code AveragePoolInt8Dsp(Step step);
Code MaxPoolInt8Dsp(Step step);

// Takes SlabSumParams.
Code SumInt8Dsp(Step step);

}  // namespace sprat

#endif  // SPRAT_BACKENDS_DSP_KERNELS_POOL_H_
