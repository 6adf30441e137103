// The quantized functions that are one straight line on each side of zero: the RELU family,
// LEAKY_RELU, ABS and NEG.
#include "sprat/kernels/reference/unary16.h"
#include "sprat/math/rounding.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

constexpr int kAlphaField = 0;

// What a RELU lets through. RELU_0_TO_1 has no fused form, and is RELU_N1_TO_1 cut at zero.
SPRAT_COLD Activation ClampOf(Op code) {
  switch (code) {
    case Op::kRelu:
      return Activation::kRelu;
    case Op::kRelu6:
      return Activation::kRelu6;
    case Op::kReluN1To1:
    case Op::kRelu0To1:
      return Activation::kReluN1To1;
    default:
      return Activation::kNone;
  }
}

// Beyond this shift every step saturates already, and a larger one would overflow.
SPRAT_COLD Multiplier Slope(float real, DataType type) {
  Multiplier multiplier = QuantizeMultiplier(real);
  multiplier.shift = Min<int32_t>(multiplier.shift, type == DataType::kInt16 ? 15 : 16);
  return multiplier;
}

SPRAT_COLD bool Analyze(OpContext& op, TypeSet types, UnaryLayer* layer, TwoSlopes* slopes) {
  if (!AnalyzeQuantizedUnary(op, types, layer)) return false;
  const Op code = op.code();
  const Tensor& output = layer->output;
  const float ratio = layer->input.scale() / output.scale();
  slopes->input_zero_point = layer->input.zero_point();
  slopes->positive = MakeResultStage(op, Slope(code == Op::kNeg ? -ratio : ratio, output.type),
                                     output, ClampOf(code));
  slopes->negative = slopes->positive.multiplier;
  slopes->negative_sign = 1;
  if (code == Op::kRelu0To1) slopes->positive.min = output.zero_point();
  if (code == Op::kAbs) slopes->negative.value = -slopes->negative.value;
  if (code != Op::kLeakyRelu) return true;
  const auto alpha = op.options().Get<float>(kAlphaField);
  if (!IsFinite(alpha)) return op.Invalid(SPRAT_TEXT("alpha must be finite"));
  slopes->negative = Slope(layer->input.scale() * Abs(alpha) / output.scale(), output.type);
  slopes->negative_sign = alpha < 0 ? -1 : 1;
  return true;
}

SPRAT_COLD bool PrepareBytes(OpContext& op) {
  UnaryLayer layer;
  TwoSlopes slopes = {};
  return Analyze(op, kByteTypes, &layer, &slopes) &&
         AddLookupStep(op, layer, [&slopes](int32_t x) { return slopes.Apply(x); });
}

SPRAT_COLD bool PrepareWords(OpContext& op) {
  UnaryLayer layer;
  TwoSlopes slopes = {};
  if (!Analyze(op, DataType::kInt16, &layer, &slopes)) return false;
  auto* params = AddUnaryStep<TwoSlopesParams>(op, SPRAT_KERNEL(TwoSlopesInt16), layer);
  if (params == nullptr) return false;
  params->slopes = slopes;
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareAbsBytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareLeakyReluBytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareNegBytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareReluBytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareRelu0To1Bytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareRelu6Bytes(OpContext& op) { return PrepareBytes(op); }
SPRAT_COLD bool PrepareReluN1To1Bytes(OpContext& op) { return PrepareBytes(op); }

SPRAT_COLD bool PrepareAbsInt16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareLeakyReluInt16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareNegInt16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareReluInt16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareRelu0To1Int16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareRelu6Int16(OpContext& op) { return PrepareWords(op); }
SPRAT_COLD bool PrepareReluN1To1Int16(OpContext& op) { return PrepareWords(op); }

}  // namespace sprat
