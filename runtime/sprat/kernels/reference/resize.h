// Resizes NHWC images.
#ifndef SPRAT_KERNELS_REFERENCE_RESIZE_H_
#define SPRAT_KERNELS_REFERENCE_RESIZE_H_

#include <stdint.h>

#include "sprat/kernels/step.h"

namespace sprat {

// Integer positions have this many fractional bits.
inline constexpr int32_t kResizeFractionBits = 10;

struct ResizeAxis {
  int32_t input_size;
  int32_t output_size;
  // Input pixels for each output pixel, in the form that the kernel's arithmetic takes.
  float scale;
  int32_t fixed_scale;
};

struct ResizeParams {
  Ref input;
  Ref output;
  Ref sources;  // For ResizeNearest: the input's index for each output row, then for each column.
  ResizeAxis y;
  ResizeAxis x;
  int32_t batches;
  int32_t depth;  // In bytes for ResizeNearest, else in elements.
  int32_t half_pixel_centers;
};

Code ResizeNearest(Step step);
Code ResizeBilinearFloat(Step step);
Code ResizeBilinearInt8(Step step);
Code ResizeBilinearUint8(Step step);
Code ResizeBilinearInt16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_RESIZE_H_
