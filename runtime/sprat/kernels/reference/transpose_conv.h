// Transposed convolution. Each output gathers its taps, so no image of accumulators is needed.
#ifndef SPRAT_KERNELS_REFERENCE_TRANSPOSE_CONV_H_
#define SPRAT_KERNELS_REFERENCE_TRANSPOSE_CONV_H_

#include <stdint.h>

#include "sprat/kernels/reference/weighted_sum.h"
#include "sprat/kernels/step.h"
#include "sprat/kernels/window.h"

namespace sprat {

struct TransposeConvParams {
  // Read backwards: input row y adds to output rows y * stride_h - pad_top + k.
  Window window;
  WeightParams weights;  // [output_c][h][w][input_c]
  // The output shape as the model's data gives it; absent if that is constant.
  Ref shape;
};

// Whether the data asks for the output shape that was planned.
inline bool ShapeAgrees(Step step, const TransposeConvParams& p) {
  const auto* shape = step.OptionalIn<int32_t>(p.shape);
  const Window& w = p.window;
  return shape == nullptr || (shape[0] == w.batches && shape[1] == w.output_h &&
                              shape[2] == w.output_w && shape[3] == w.output_c);
}

// Along one axis, the inputs that reach an output.
// Input i does so through tap `reach - i * stride`.
struct Sources {
  Sources(int32_t padded_output, int32_t filter, int32_t stride, int32_t inputs)
      : reach(padded_output),
        begin(reach < filter ? 0 : (reach - filter) / stride + 1),
        end(Min(reach / stride + 1, inputs)) {}

  int32_t reach;
  int32_t begin;
  int32_t end;
};

Code TransposeConvFloat(Step step);
Code TransposeConvHybrid(Step step);
Code TransposeConvInt8(Step step);
Code TransposeConvUint8(Step step);
Code TransposeConvInt16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_TRANSPOSE_CONV_H_
