// Convolution in its most general form, which covers depthwise and fully connected layers too.
#ifndef SPRAT_KERNELS_REFERENCE_CONV_H_
#define SPRAT_KERNELS_REFERENCE_CONV_H_

#include <stdint.h>

#include "sprat/kernels/step.h"
#include "sprat/kernels/window.h"

namespace sprat {

struct ConvGeometry {
  Window window;
  Ref filter;
  Ref bias;  // May be absent.
  int32_t groups;
  // The distance in the filter from one output channel to the next, and from one weight of a
  // channel to its next.
  int32_t channel_stride;
  int32_t weight_stride;
};

struct ConvFloatParams {
  ConvGeometry geometry;
  float min;
  float max;
};

Code ConvFloat(Step step);

struct ConvQuantizedParams {
  ConvGeometry geometry;
  Ref multipliers;
  int32_t multiplier_stride;  // 1, or 0 if all channels share one.
  int32_t input_zero_point;
  int32_t filter_zero_point;
  int32_t output_zero_point;
  int32_t min;
  int32_t max;
};

Code ConvInt8(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_CONV_H_
