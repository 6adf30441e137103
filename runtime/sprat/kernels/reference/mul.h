// Quantized MUL, DIV and PRELU.
#ifndef SPRAT_KERNELS_REFERENCE_MUL_H_
#define SPRAT_KERNELS_REFERENCE_MUL_H_

#include <stdint.h>

#include "sprat/kernels/reference/broadcast.h"
#include "sprat/kernels/reference/result_stage.h"

namespace sprat {

struct QuantizedMul {
  SPRAT_INLINE int32_t Apply(int32_t a, int32_t b) const {
    return output.Apply(WrappingMultiply(a - a_zero_point, b - b_zero_point));
  }

  int32_t a_zero_point;
  int32_t b_zero_point;
  ResultStage output;
};

struct MulParams {
  Broadcast broadcast;
  QuantizedMul mul;
};

Code MulInt8(Step step);
Code MulUint8(Step step);
Code MulInt16(Step step);

// These take MulParams too, and return Code::kDivisionByZero.
Code DivInt8(Step step);
Code DivUint8(Step step);
Code DivInt16(Step step);

struct PreluParams {
  Broadcast broadcast;
  QuantizedMul negative;
  Multiplier positive;
};

Code PreluInt8(Step step);
Code PreluUint8(Step step);
Code PreluInt16(Step step);  // The slopes are int8.

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_MUL_H_
