// LOGISTIC and TANH of int8 and int16 values, in fixed point.
#include "sprat/kernels/reference/unary16.h"
#include "sprat/math/fixed.h"
#include "sprat/ops/elementwise/scaling.h"
#include "sprat/ops/elementwise/unary_layer.h"

namespace sprat {
namespace {

// `function` goes from Q27 to Q31, and the output has `bits` fraction bits.
SPRAT_COLD bool PrepareBytes(OpContext& op, int32_t (*function)(int32_t), int bits,
                             int32_t zero_point) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, DataType::kInt8, &layer)) return false;
  WarnUnlessFixedOutput(op, layer.output, 1 << bits, zero_point);
  const Multiplier multiplier = QuantizeMultiplier(layer.input.scale() * 0x1p27F);
  // From here on the argument might not fit in Q27, and the function counts as flat.
  const int32_t radius = (15 << 27) >> Max<int32_t>(multiplier.shift, 0);
  const int32_t input_zero_point = layer.input.zero_point();
  op.Note("input_multiplier", multiplier.value);
  op.Note("input_shift", multiplier.shift);
  op.Note("input_radius", radius);
  return AddLookupStep(op, layer, [=](int32_t x) -> int32_t {
    const int32_t steps = x - input_zero_point;
    if (steps <= -radius) return INT8_MIN;
    if (steps >= radius) return INT8_MAX;
    return RoundingShiftRight(function(Rescale(steps, multiplier)), 31 - bits) + zero_point;
  });
}

// Whether their logarithms to base two are within a thousandth.
bool IsNearPowerOfTwo(float scale, float power) {
  return scale > power * 0.99930709F && scale < power * 1.00069339F;
}

SPRAT_COLD SigmoidScale ScaleArgument(Op code, float scale) {
  if (IsNearPowerOfTwo(scale, 0x1p-12F)) return {3, 0};
  if (code == Op::kTanh && IsNearPowerOfTwo(scale, 0x1p-11F)) return {6, 0};
  // The multiplier keeps 15 bits, cut and not rounded.
  double multiplier = Min(scale * (3.0 * 4096), 0x1p30);
  int32_t shift = 0;
  for (; multiplier <= INT16_MAX / 2.0 && shift < 31; multiplier *= 2) ++shift;
  return {static_cast<int32_t>(multiplier), shift};
}

SPRAT_COLD bool PrepareWords(OpContext& op, Kernel kernel) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, DataType::kInt16, &layer) || !ExpectSymmetric(op, layer.input) ||
      !ExpectFixedOutput(op, layer.output, 32768, 0)) {
    return false;
  }
  auto* params = AddUnaryStep<Sigmoid16Params>(op, kernel, layer);
  if (params == nullptr) return false;
  params->scale = ScaleArgument(op.code(), layer.input.scale());
  op.Note("input_multiplier", params->scale.multiplier);
  op.Note("input_shift", params->scale.shift);
  return true;
}

}  // namespace

SPRAT_COLD bool PrepareLogisticInt8(OpContext& op) {
  return PrepareBytes(op, FixedLogistic, 8, INT8_MIN);
}

SPRAT_COLD bool PrepareTanhInt8(OpContext& op) { return PrepareBytes(op, FixedTanh, 7, 0); }

SPRAT_COLD bool PrepareLogisticInt16(OpContext& op) {
  return PrepareWords(op, SPRAT_KERNEL(LogisticInt16));
}

SPRAT_COLD bool PrepareTanhInt16(OpContext& op) {
  return PrepareWords(op, SPRAT_KERNEL(TanhInt16));
}

}  // namespace sprat
