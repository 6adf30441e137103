// Quantized ADD, SUB and SQUARED_DIFFERENCE, which bring both inputs to a common scale first.
#ifndef SPRAT_KERNELS_REFERENCE_ADD_H_
#define SPRAT_KERNELS_REFERENCE_ADD_H_

#include <stdint.h>

#include "sprat/kernels/reference/broadcast.h"
#include "sprat/kernels/reference/result_stage.h"

namespace sprat {

// Takes an input to the common scale.
struct InputStage {
  SPRAT_INLINE int32_t Apply(int32_t value) const {
    const int64_t product =
        int64_t{WrappingShiftLeft(value - zero_point, left_shift)} * multiplier.value;
    return RoundingShiftRight(static_cast<int32_t>((product + (1 << 30)) >> 31), -multiplier.shift);
  }

  int32_t zero_point;
  int32_t left_shift;     // 20 for a sum of 8-bit values, 15 for one of int16 values.
  Multiplier multiplier;  // Below one, so its shift is never positive.
};

struct QuantizedAdd {
  SPRAT_INLINE int32_t Sum(int32_t x, int32_t y) const { return a.Apply(x) + b_sign * b.Apply(y); }
  SPRAT_INLINE int32_t Apply(int32_t x, int32_t y) const { return output.Apply(Sum(x, y)); }

  InputStage a;
  InputStage b;
  int32_t b_sign;  // 1, or -1 for a difference.
  ResultStage output;
};

struct AddParams {
  Broadcast broadcast;
  QuantizedAdd add;
};

Code AddInt8(Step step);
Code AddUint8(Step step);
Code AddInt16(Step step);

Code SquaredDifferenceInt8(Step step);
Code SquaredDifferenceUint8(Step step);
Code SquaredDifferenceInt16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_ADD_H_
