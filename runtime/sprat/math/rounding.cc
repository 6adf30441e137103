#include "sprat/math/rounding.h"

#include "sprat/math/unfused.h"

namespace sprat {
namespace {

// From here on every float is a whole number.
constexpr float kWhole = 8388608.0F;

}  // namespace

FloatParts SplitFloat(float x) {
  const uint32_t bits = BitCast<uint32_t>(x) & 0x7FFFFFFF;
  const auto field = static_cast<int32_t>(bits >> 23);
  if (field > 0) return {(bits & 0x7FFFFF) | 0x800000, field - 150};
  FloatParts parts = {bits, -149};
  for (; parts.digits < 0x800000; parts.digits <<= 1) --parts.exponent;
  return parts;
}

float Truncate(float x) {
  return Abs(x) < kWhole ? CopySign(static_cast<float>(static_cast<int32_t>(x)), x) : x;
}

float Floor(float x) {
  const float whole = Truncate(x);
  return whole > x ? whole - 1 : whole;
}

float Ceil(float x) { return -Floor(-x); }

float Round(float x) {
  return Abs(x) < kWhole ? CopySign(static_cast<float>(NearestInteger(x)), x) : x;
}

float RoundToEven(float x) {
  return Abs(x) < kWhole ? CopySign(Opaque(Abs(x) + kWhole) - kWhole, x) : x;
}

float Fmod(float x, float y) {
  if (!IsFinite(x) || IsNan(y) || y == 0) return kNotANumber;
  if (Abs(x) < Abs(y)) return x;
  const FloatParts top = SplitFloat(x);
  const FloatParts bottom = SplitFloat(y);
  // Long division, eight bits at a time.
  uint32_t rest = top.digits % bottom.digits;
  for (int32_t left = top.exponent - bottom.exponent; left > 0; left -= 8) {
    rest = (rest << Min<int32_t>(left, 8)) % bottom.digits;
  }
  const int32_t half = bottom.exponent / 2;
  const float magnitude =
      static_cast<float>(rest) * PowerOfTwo(half) * PowerOfTwo(bottom.exponent - half);
  return CopySign(magnitude, x);
}

float HalfToFloat(uint16_t half) {
  const uint32_t magnitude = half & 0x7FFFU;
  uint32_t bits = (magnitude << 13) + ((127 - 15) << 23);
  if (magnitude >= 0x7C00) {
    bits |= 0x7F800000;
  } else if (magnitude < 0x400) {
    bits = BitCast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  }
  return BitCast<float>(bits | (half & 0x8000U) << 16);
}

uint16_t FloatToHalf(float x) {
  const uint32_t bits = BitCast<uint32_t>(x) & 0x7FFFFFFF;
  uint32_t half = 0;
  if (IsNan(x)) {
    half = 0x7E00;
  } else if (Abs(x) < 0x1p-14F) {
    half = static_cast<uint32_t>(RoundToEven(Abs(x) * 0x1p24F));
  } else {
    const uint32_t rounded = (bits + 0xFFF + ((bits >> 13) & 1)) >> 13;
    half = Min<uint32_t>(rounded - ((127 - 15) << 10), 0x7C00);
  }
  return static_cast<uint16_t>(half | (BitCast<uint32_t>(x) >> 31) << 15);
}

}  // namespace sprat
