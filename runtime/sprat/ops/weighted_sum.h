// Derives the WeightParams of kernels/reference/weighted_sum.h from a layer's tensors.
#ifndef SPRAT_OPS_WEIGHTED_SUM_H_
#define SPRAT_OPS_WEIGHTED_SUM_H_

#include <stdint.h>

#include "sprat/kernels/reference/weighted_sum.h"
#include "sprat/ops/op_context.h"
#include "sprat/ops/quantization.h"

namespace sprat {

// Operators differ in where they round when they combine scales, and that decides output bytes.
enum class ScaleRule : uint8_t {
  kConvolution,  // Double precision, as for all uint8 weights, whose zero point counts.
  kMatrix,       // With one scale, a single-precision product; the weights' zero point counts.
  kSvdf,         // Single precision throughout.
};

// `input` and `output` must have passed ExpectQuantized, unless they are floats.
struct WeightedSum {
  const Tensor& input;
  const Tensor& weights;
  const Tensor& bias;  // May be absent.
  // Only its type and quantization count.
  const Tensor& output;
  int32_t channels = 0;
  // The axis of the weights that counts output channels.
  int channel_axis = 0;
  Activation activation = Activation::kNone;
  ScaleRule rule = ScaleRule::kConvolution;
  // Whether int16 inputs are summed in 64 bits.
  bool wide = true;
};

// From sum to output, for one channel.
Multiplier MultiplierOf(const WeightedSum& sum, int32_t channel);

// What is subtracted from each weight.
int32_t WeightZeroPoint(const WeightedSum& sum);

// Notes a quantized layer's derived parameters, and warns of an odd bias scale.
void NoteWeights(OpContext& op, const WeightedSum& sum);

// Each checks the bias and the weights' quantization, and fills `params`, which is inside the
// newest step. They are apart so that a firmware links only the one that it needs.
using WeightBinder = bool (*)(OpContext& op, const WeightedSum& sum, WeightParams* params);
[[nodiscard]] bool BindRealWeights(OpContext& op, const WeightedSum& sum, WeightParams* params);
[[nodiscard]] bool BindIntegerWeights(OpContext& op, const WeightedSum& sum, WeightParams* params);

// The types that a registration takes, and its kernel for them.
struct LayerForm {
  DataType activations;
  DataType weights;
  WeightBinder bind;
  Kernel kernel;
};

SPRAT_INLINE LayerForm FormOf(DataType activations, DataType weights, Kernel kernel) {
  return {activations, weights,
          activations == DataType::kFloat32 ? &BindRealWeights : &BindIntegerWeights, kernel};
}

}  // namespace sprat

#endif  // SPRAT_OPS_WEIGHTED_SUM_H_
