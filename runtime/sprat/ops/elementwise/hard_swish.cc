// HARD_SWISH of 8-bit values, x * clamp(x / 3, -1, 1) / 2 + x / 2, which the format defines in
// 16-bit fixed point.
#include "sprat/ops/elementwise/unary_layer.h"
#include "sprat/ops/quantization.h"

namespace sprat {
namespace {

// Inputs are widened by this many bits, as far as an int16 allows.
constexpr int32_t kWidening = 7;

int32_t Saturate(int64_t x) {
  return static_cast<int32_t>(Clamp<int64_t>(x, INT16_MIN, INT16_MAX));
}

// Times the multiplier's value, rounded to Q15 first. The shift is left to the caller.
int32_t TimesValue(int32_t x, Multiplier multiplier) {
  const int32_t factor = Min<int32_t>(((multiplier.value >> 15) + 1) >> 1, INT16_MAX);
  return (x * factor + (1 << 14)) >> 15;
}

// clamp(x / 3, -1, 1) in Q15. The last doubling comes after the multiply, which might else turn a
// saturated value into one that looks valid.
int32_t Third(int32_t wide, Multiplier to_thirds) {
  if (to_thirds.shift <= 0) {
    return RoundingShiftRight(TimesValue(wide, to_thirds), -to_thirds.shift);
  }
  const int32_t raised = Saturate(wide * (int64_t{1} << (to_thirds.shift - 1)));
  return Saturate(int64_t{2} * TimesValue(raised, to_thirds));
}

}  // namespace

SPRAT_COLD bool PrepareHardSwishBytes(OpContext& op) {
  UnaryLayer layer;
  if (!AnalyzeQuantizedUnary(op, kByteTypes, &layer)) return false;
  const float wide_scale = layer.input.scale() / (1 << kWidening);
  const Multiplier to_output = QuantizeMultiplier(wide_scale / layer.output.scale());
  const Multiplier to_thirds = QuantizeMultiplier(wide_scale / (3.0F / 32768));
  if (to_output.shift > 0) {
    return op.Unsupported(SPRAT_TEXT("the input's scale is 128 times the output's or more"));
  }
  return AddLookupStep(op, layer, [&](int32_t x) {
    const int32_t wide = (x - layer.input.zero_point()) * (1 << kWidening);
    const int32_t gate = (Third(wide, to_thirds) + 32768) >> 1;
    const int32_t gated = gate * TimesValue(wide, to_output) / 32768;
    return RoundingShiftRight(gated, -to_output.shift) + layer.output.zero_point();
  });
}

}  // namespace sprat
