#include "sprat/ops/quantization.h"

namespace sprat {
namespace {

constexpr float kLargestFloat = 3.40282347e+38F;

int32_t QuantizeBound(float real, const Tensor& output) {
  const IntRange range = RangeOf(output.type);
  const int64_t value = int64_t{output.zero_point()} + RoundToInt(real / output.scale());
  return static_cast<int32_t>(Clamp<int64_t>(value, range.min, range.max));
}

}  // namespace

// Works on the bits, so that it needs no floating-point library.
SPRAT_COLD Multiplier QuantizeMultiplier(double real) {
  constexpr uint64_t kHiddenBit = uint64_t{1} << 52;
  const auto bits = BitCast<uint64_t>(real);
  const uint64_t significand = (bits & (kHiddenBit - 1)) | kHiddenBit;
  auto shift = static_cast<int32_t>(bits >> 52 & 0x7FF) - 1022;
  auto magnitude = static_cast<uint32_t>((significand + (1U << 21)) >> 22);
  const bool negative = (bits >> 63) != 0;
  if (magnitude == 1U << 31 && !negative) {
    magnitude /= 2;
    ++shift;
  }
  if (shift < -31) return {0, 0};
  if (shift > 30) return {negative ? -INT32_MAX : INT32_MAX, 30};
  return {static_cast<int32_t>(negative ? 0 - magnitude : magnitude), shift};
}

int32_t RoundToInt(float value) {
  const auto bits = BitCast<uint32_t>(value);
  const int32_t exponent = static_cast<int32_t>(bits >> 23 & 0xFF) - 127;
  const bool negative = (bits >> 31) != 0;
  if (exponent < -1 || (bits << 1) > 0xFF000000) return 0;
  if (exponent > 30) return negative ? INT32_MIN : INT32_MAX;
  const uint32_t halves = (bits << 8 | 1U << 31) >> (30 - exponent);
  const auto magnitude = static_cast<int32_t>(halves / 2 + halves % 2);
  return negative ? -magnitude : magnitude;
}

SPRAT_COLD bool ReadActivation(OpContext& op, int field, Activation* activation) {
  *activation = op.options().Get<Activation>(field);
  return *activation <= Activation::kRelu6 ||
         op.Unsupported(SPRAT_TEXT("fused activation {} is not supported"),
                        static_cast<int32_t>(*activation));
}

SPRAT_COLD FloatRange RealRange(Activation activation) {
  switch (activation) {
    case Activation::kRelu:
      return {0.0F, kLargestFloat};
    case Activation::kReluN1To1:
      return {-1.0F, 1.0F};
    case Activation::kRelu6:
      return {0.0F, 6.0F};
    default:
      return {-kLargestFloat, kLargestFloat};
  }
}

SPRAT_COLD IntRange QuantizedRange(Activation activation, const Tensor& output) {
  IntRange range = RangeOf(output.type);
  if (activation == Activation::kNone) return range;
  const FloatRange real = RealRange(activation);
  range.min = QuantizeBound(real.min, output);
  if (activation != Activation::kRelu) range.max = QuantizeBound(real.max, output);
  return range;
}

SPRAT_COLD bool ExpectQuantizedWeights(OpContext& op, const Tensor& weights, int axis) {
  const Quantization& quantization = weights.quantization;
  const auto count = static_cast<int32_t>(quantization.scales.size());
  if (count != 1 && (axis >= weights.rank() || count != weights.shape[axis] || count == 0)) {
    return op.Invalid(weights, SPRAT_TEXT("it has {} scales, not one or one for each channel"),
                      count);
  }
  if (count > 1 && quantization.axis != axis) {
    return op.Invalid(weights, SPRAT_TEXT("its scales run along axis {}, not {}"),
                      quantization.axis, axis);
  }
  constexpr uint32_t kInfinityBits = 0x7F800000;
  const IntRange range = RangeOf(weights.type);
  for (uint32_t i = 0; i < quantization.scales.size(); ++i) {
    const int32_t zero_point = quantization.zero_point(i);
    if (BitCast<uint32_t>(quantization.scales[i]) >= kInfinityBits || zero_point < range.min ||
        zero_point > range.max) {
      return op.Invalid(weights,
                        SPRAT_TEXT("channel {} has a scale that is negative or not finite, or a "
                                   "zero point that does not fit"),
                        static_cast<int32_t>(i));
    }
  }
  return true;
}

}  // namespace sprat
