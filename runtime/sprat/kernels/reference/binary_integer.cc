#include "sprat/kernels/reference/binary_integer.h"

namespace sprat {
namespace {

template <typename Unsigned>
Unsigned Power(Unsigned base, Unsigned exponent) {
  Unsigned result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) {
    if ((exponent & 1) != 0) result *= base;
  }
  return result;
}

// The divisor is neither 0 nor -1.
template <typename T>
T Divide(IntegerOperation operation, T a, T b) {
  const T quotient = a / b;
  if (operation == IntegerOperation::kDiv) return quotient;
  const T rest = a - quotient * b;
  const bool rounded_up = rest != 0 && (rest < 0) != (b < 0);
  if (operation == IntegerOperation::kFloorDiv) return rounded_up ? quotient - 1 : quotient;
  return rounded_up ? rest + b : rest;
}

template <typename T, typename Unsigned>
SPRAT_INLINE T Operate(IntegerOperation operation, T a, T b, Code* code) {
  const auto x = static_cast<Unsigned>(a);
  const auto y = static_cast<Unsigned>(b);
  switch (operation) {
    case IntegerOperation::kAdd:
      return static_cast<T>(x + y);
    case IntegerOperation::kSub:
      return static_cast<T>(x - y);
    case IntegerOperation::kMul:
      return static_cast<T>(x * y);
    case IntegerOperation::kMaximum:
      return Max(a, b);
    case IntegerOperation::kMinimum:
      return Min(a, b);
    case IntegerOperation::kSquaredDifference:
      return static_cast<T>((x - y) * (x - y));
    case IntegerOperation::kPow:
      if (b < 0) *code = Code::kOutOfDomain;
      return static_cast<T>(Power(x, y));
    default:
      if (b != 0 && b != -1) return Divide(operation, a, b);
      if (b == 0) *code = Code::kDivisionByZero;
      return operation == IntegerOperation::kFloorMod ? 0 : static_cast<T>(0 - x);
  }
}

template <typename T>
SPRAT_INLINE T Activate(const BinaryIntegerParams& params, T result) {
  if (!params.clamps) return result;
  // The largest int32 stands for no upper bound.
  return params.max == INT32_MAX ? Max<T>(result, params.min)
                                 : Clamp<T>(result, params.min, params.max);
}

template <typename T>
Code Extremum(Step step) {
  const auto flip = static_cast<T>(step.params<ExtremumParams>().flip);
  return MapPairs<ExtremumParams, T>(step,
                                     [flip](T a, T b) { return Max(a ^ flip, b ^ flip) ^ flip; });
}

}  // namespace

Code BinaryInt32(Step step) {
  const BinaryIntegerParams params = step.params<BinaryIntegerParams>();
  Code code = Code::kOk;
  MapPairs<BinaryIntegerParams, int32_t>(step, [&](int32_t a, int32_t b) {
    return Activate(params, Operate<int32_t, uint32_t>(params.operation, a, b, &code));
  });
  return code;
}

Code BinaryInteger(Step step) {
  const auto& params = step.params<BinaryIntegerParams>();
  Code code = Code::kOk;
  MapIntegerPairs<BinaryIntegerParams>(step, params.type, [&](int64_t a, int64_t b) {
    // The result wraps to its own type before it is clamped.
    int64_t stored = 0;
    StoreInteger(params.type, &stored, 0,
                 Operate<int64_t, uint64_t>(params.operation, a, b, &code));
    return Activate(params, LoadInteger<int64_t>(params.type, &stored, 0));
  });
  return code;
}

Code Extremum8(Step step) { return Extremum<uint8_t>(step); }
Code Extremum16(Step step) { return Extremum<uint16_t>(step); }

}  // namespace sprat
