#include "sprat/kernels/reference/mul.h"

#include "sprat/math/fixed.h"

namespace sprat {
namespace {

template <typename T>
Code Mul(Step step) {
  const QuantizedMul mul = step.params<MulParams>().mul;
  return MapPairs<MulParams, T>(step, [&mul](T a, T b) { return mul.Apply(a, b); });
}

// The dividend fills a word before it meets the reciprocal, so that the quotient keeps its digits.
int32_t ScaledQuotient(int32_t dividend, int32_t divisor, Multiplier scale) {
  if (divisor < 0) {
    dividend = -dividend;
    divisor = -divisor;
  }
  const Multiplier reciprocal = FixedReciprocal(static_cast<uint32_t>(divisor));
  const int32_t headroom = __builtin_clrsb(dividend);
  const int32_t quotient =
      RoundingHighMultiply(WrappingShiftLeft(dividend, headroom), reciprocal.value);
  return RescaleSaturating(quotient, {scale.value, scale.shift + reciprocal.shift - headroom});
}

template <typename T>
Code Div(Step step) {
  const QuantizedMul& div = step.params<MulParams>().mul;
  Code code = Code::kOk;
  MapPairs<MulParams, T>(step, [&](T a, T b) -> int32_t {
    if (b == div.b_zero_point) {
      code = Code::kDivisionByZero;
      return 0;
    }
    return div.output.Place(
        ScaledQuotient(a - div.a_zero_point, b - div.b_zero_point, div.output.multiplier));
  });
  return code;
}

template <typename T, typename Slope>
Code Prelu(Step step) {
  const QuantizedMul negative = step.params<PreluParams>().negative;
  const Multiplier positive = step.params<PreluParams>().positive;
  return MapPairs<PreluParams, T, T, Slope>(step, [&](T x, Slope slope) {
    if (x < negative.a_zero_point) return negative.Apply(x, slope);
    return negative.output.Place(Rescale(x - negative.a_zero_point, positive));
  });
}

}  // namespace

Code MulInt8(Step step) { return Mul<int8_t>(step); }
Code MulUint8(Step step) { return Mul<uint8_t>(step); }
Code MulInt16(Step step) { return Mul<int16_t>(step); }

Code DivInt8(Step step) { return Div<int8_t>(step); }
Code DivUint8(Step step) { return Div<uint8_t>(step); }
Code DivInt16(Step step) { return Div<int16_t>(step); }

Code PreluInt8(Step step) { return Prelu<int8_t, int8_t>(step); }
Code PreluUint8(Step step) { return Prelu<uint8_t, uint8_t>(step); }
Code PreluInt16(Step step) { return Prelu<int16_t, int8_t>(step); }

}  // namespace sprat
