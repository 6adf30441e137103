// AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D, checked and in one form. The reference registrations
// and all tuned ones start here, so the operators are defined once.
#ifndef SPRAT_OPS_POOL_LAYER_H_
#define SPRAT_OPS_POOL_LAYER_H_

#include "sprat/kernels/window.h"
#include "sprat/ops/op_context.h"
#include "sprat/ops/quantization.h"

namespace sprat {

// Padding takes no part in a pool: an average divides by the number of taps inside the input, and
// rounds halves away from zero. Quantized pools work on the stored values, zero point and all.
struct PoolLayer {
  Tensor input;
  Tensor output;
  // Dilations are 1. Taps that are padding for every output are cut off, so the filter is less than
  // twice the size of the input. In an 8-bit average, a window's sum fits in 31 bits.
  Window window = {};
  Activation activation = Activation::kNone;
};

// Declines unless the input and output have type `type`. Then validates the shape and options, and
// that input and output are quantized alike, and sets the output's shape. A registration may still
// decline afterwards.
[[nodiscard]] bool AnalyzePool(OpContext& op, DataType type, PoolLayer* layer);

}  // namespace sprat

#endif  // SPRAT_OPS_POOL_LAYER_H_
