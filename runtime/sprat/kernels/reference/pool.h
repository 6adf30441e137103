// Average, maximum and root-mean-square pools. Taps outside the input take no part.
#ifndef SPRAT_KERNELS_REFERENCE_POOL_H_
#define SPRAT_KERNELS_REFERENCE_POOL_H_

#include <stdint.h>

#include "sprat/kernels/step.h"
#include "sprat/kernels/window.h"

namespace sprat {

template <typename Bound>
struct PoolParamsOf {
  Window window;
  Bound min;
  Bound max;
};

using PoolParams = PoolParamsOf<int32_t>;

Code AveragePoolFloat(Step step);
Code AveragePoolInt8(Step step);
Code AveragePoolUint8(Step step);
Code AveragePoolInt16(Step step);

Code MaxPoolFloat(Step step);
Code MaxPoolInt8(Step step);
Code MaxPoolUint8(Step step);
Code MaxPoolInt16(Step step);

Code L2PoolFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_POOL_H_
