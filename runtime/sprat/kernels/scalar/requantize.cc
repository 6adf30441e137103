#include "sprat/kernels/scalar/requantize.h"

namespace sprat::scalar {

void RequantizeChannels(const int32_t* sums, int32_t count, const Multiplier* multipliers,
                        const LayerOutput& layer, int8_t* output) {
  const OutputClamp clamp = layer.clamp;
  const int32_t stride = layer.multiplier_stride;
  // After a ReLU, about half the sums need no multiply.
  const int32_t drops_negatives = clamp.min >= clamp.zero_point ? -1 : 0;
  for (const int32_t* end = sums + count; sums != end; multipliers += stride) {
    const int32_t sum = *sums++;
    if ((sum & drops_negatives) < 0 && multipliers->shift < 0) {
      *output++ = static_cast<int8_t>(clamp.min);
    } else {
      *output++ = RequantizeOne(sum, *multipliers, clamp);
    }
  }
}

}  // namespace sprat::scalar
