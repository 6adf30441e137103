#include "sprat/kernels/reference/cast.h"

#include "sprat/kernels/reference/integers.h"
#include "sprat/math/rounding.h"

namespace sprat {
namespace {

template <typename Function>
SPRAT_INLINE Code ForEachIndex(Step step, Function function) {
  const UnaryParams unary = step.params<CastParams>().unary;
  const uint8_t* input = step.In(unary.input);
  uint8_t* output = step.Out(unary.output);
  for (int32_t i = 0; i < unary.count; ++i) function(input, output, i);
  return Code::kOk;
}

bool IsBeyondInt32(DataType type) { return type == DataType::kInt64 || type == DataType::kUint32; }

int32_t TruncateToInt32(float x) {
  if (Abs(x) < 0x1p31F) return static_cast<int32_t>(x);
  if (IsNan(x)) return 0;
  return x > 0 ? INT32_MAX : INT32_MIN;
}

// The compiler's own conversion would bring in double arithmetic on some processors.
int64_t TruncateToInt64(float x) {
  if (!(Abs(x) >= 0x1p31F)) return TruncateToInt32(x);
  if (Abs(x) >= 0x1p63F) return x > 0 ? INT64_MAX : INT64_MIN;
  const FloatParts parts = SplitFloat(x);
  const int64_t magnitude = int64_t{parts.digits} << parts.exponent;
  return x < 0 ? -magnitude : magnitude;
}

}  // namespace

Code CastInteger(Step step) {
  const CastParams params = step.params<CastParams>();
  return ForEachIndex(step, [&params](const uint8_t* input, uint8_t* output, int32_t i) {
    StoreInteger(params.to, output, i, LoadInteger<int64_t>(params.from, input, i));
  });
}

Code WidenFloat16(Step step) { return MapElements<uint16_t, float>(step, HalfToFloat); }

Code CastToFloat(Step step) {
  const DataType from = step.params<CastParams>().from;
  if (from == DataType::kFloat16) return WidenFloat16(step);
  return ForEachIndex(step, [from](const uint8_t* input, uint8_t* output, int32_t i) {
    StoreElement(output, i,
                 IsBeyondInt32(from) ? static_cast<float>(LoadInteger<int64_t>(from, input, i))
                                     : static_cast<float>(LoadInteger<int32_t>(from, input, i)));
  });
}

Code CastFromFloat(Step step) {
  const DataType to = step.params<CastParams>().to;
  if (to == DataType::kFloat16) return MapElements<float, uint16_t>(step, FloatToHalf);
  if (to == DataType::kBool) {
    return MapElements<float, uint8_t>(step, [](float x) { return x != 0; });
  }
  const IntRange range = RangeOf(to);
  return ForEachIndex(step, [to, range](const uint8_t* input, uint8_t* output, int32_t i) {
    const auto x = LoadElement<float>(input, i);
    int64_t whole =
        IsBeyondInt32(to) ? TruncateToInt64(x) : Clamp(TruncateToInt32(x), range.min, range.max);
    if (to == DataType::kUint32) whole = Clamp<int64_t>(whole, 0, UINT32_MAX);
    StoreInteger(to, output, i, whole);
  });
}

}  // namespace sprat
