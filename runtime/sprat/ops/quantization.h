// Derives a kernel's integer constants from a model's real scales.
#ifndef SPRAT_OPS_QUANTIZATION_H_
#define SPRAT_OPS_QUANTIZATION_H_

#include <stdint.h>

#include "sprat/base/data_type.h"
#include "sprat/kernels/fixed_point.h"
#include "sprat/ops/op_context.h"

namespace sprat {

// The values are those of the .tflite format.
enum class Activation : uint8_t { kNone, kRelu, kReluN1To1, kRelu6, kTanh, kSignBit };

struct FloatRange {
  float min;
  float max;
};

// The nearest Multiplier. Below 2^-32 that is zero; from 2^30 on, and for NaN, the largest one.
Multiplier QuantizeMultiplier(double real);

// The nearest integer, halves away from zero, saturated to 32 bits. NaN gives 0.
int32_t RoundToInt(float value);

// Reads a fused activation from the options, and refuses one that is not a clamp.
[[nodiscard]] bool ReadActivation(OpContext& op, int field, Activation* activation);

// What the activation lets through. `output` must have passed ExpectQuantized.
IntRange QuantizedRange(Activation activation, const Tensor& output);
FloatRange RealRange(Activation activation);

// As OpContext::ExpectQuantized, but also takes one scale for each index along `axis`, and a
// scale of zero, which converters give to a channel of zeros.
[[nodiscard]] bool ExpectQuantizedWeights(OpContext& op, const Tensor& weights, int axis);

}  // namespace sprat

#endif  // SPRAT_OPS_QUANTIZATION_H_
