// The last part of a quantized element-wise or reducing kernel.
#ifndef SPRAT_KERNELS_REFERENCE_RESULT_STAGE_H_
#define SPRAT_KERNELS_REFERENCE_RESULT_STAGE_H_

#include <stdint.h>

#include "sprat/base/config.h"
#include "sprat/base/utility.h"
#include "sprat/kernels/fixed_point.h"

namespace sprat {

struct ResultStage {
  SPRAT_INLINE int32_t Apply(int32_t value) const { return Place(Rescale(value, multiplier)); }
  // For a value that is at the output's scale already.
  SPRAT_INLINE int32_t Place(int32_t scaled) const {
    return Clamp(WrappingAdd(scaled, zero_point), min, max);
  }

  Multiplier multiplier;
  int32_t zero_point;
  int32_t min;
  int32_t max;
};

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RESULT_STAGE_H_
