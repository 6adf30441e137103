#include "sprat/math/trigonometry.h"

#include "sprat/math/precise.h"
#include "sprat/math/unfused.h"

namespace sprat {
namespace {

// The angle quarter_turns * pi / 2 + rest, with |rest| up to pi / 4.
struct Angle {
  uint32_t quarter_turns;
  float rest;
};

// The 32 bits of 2 / pi that start `position` bits after the binary point, from -32 on.
uint32_t TwoOverPiBits(int32_t position) {
  static constexpr uint32_t kBits[] = {0,          0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                       0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};
  const uint32_t* word = &kBits[(position + 32) / 32];
  return static_cast<uint32_t>((uint64_t{word[0]} << 32 | word[1]) >> (32 - (position + 32) % 32));
}

// Multiplies by 2 / pi in integers. The bits of the constant that would only add whole turns are
// skipped, so a large angle loses nothing.
Angle Reduce(float magnitude) {
  if (magnitude <= static_cast<float>(kPi / 4)) return {0, magnitude};
  const FloatParts parts = SplitFloat(magnitude);
  const int32_t first = parts.exponent - 2;
  const uint64_t digits = parts.digits;
  // Quarter turns modulo 4, with 62 fraction bits.
  const uint64_t turns = (digits * TwoOverPiBits(first) << 32) +
                         digits * TwoOverPiBits(first + 32) +
                         (digits * TwoOverPiBits(first + 64) >> 32);
  const auto nearest = static_cast<uint32_t>((turns + (uint64_t{1} << 61)) >> 62);
  const bool below = (turns >> 61 & 1) != 0;
  const uint64_t fraction = below ? 0 - (turns << 2) : turns << 2;
  const float high = Product(static_cast<float>(static_cast<uint32_t>(fraction >> 32)), 0x1p-32F);
  const float low = Product(static_cast<float>(static_cast<uint32_t>(fraction)), 0x1p-64F);
  const float rest = Product(high + low, static_cast<float>(kPi / 2));
  return {nearest, below ? -rest : rest};
}

float SineOf(Angle angle) {
  static constexpr float kSine[] = {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6};
  static constexpr float kCosine[] = {-1.0F / 3628800, 1.0F / 40320, -1.0F / 720, 1.0F / 24, -0.5F};
  const float square = angle.rest * angle.rest;
  const float value = (angle.quarter_turns & 1) != 0
                          ? 1 + Product(square, Polynomial(kCosine, square))
                          : angle.rest + Product(angle.rest * square, Polynomial(kSine, square));
  return (angle.quarter_turns & 2) != 0 ? -value : value;
}

}  // namespace

float Sin(float x) {
  if (!IsFinite(x)) return kNotANumber;
  return Product(CopySign(1, x), SineOf(Reduce(Abs(x))));
}

float Cos(float x) {
  if (!IsFinite(x)) return kNotANumber;
  Angle angle = Reduce(Abs(x));
  ++angle.quarter_turns;
  return SineOf(angle);
}

}  // namespace sprat
