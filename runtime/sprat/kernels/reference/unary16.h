// Functions of one quantized int16 value.
#ifndef SPRAT_KERNELS_REFERENCE_UNARY16_H_
#define SPRAT_KERNELS_REFERENCE_UNARY16_H_

#include <stdint.h>

#include "sprat/kernels/reference/result_stage.h"
#include "sprat/kernels/reference/unary.h"
#include "sprat/math/sigmoid16.h"

namespace sprat {

struct Sigmoid16Params {
  UnaryParams unary;
  SigmoidScale scale;
};

Code LogisticInt16(Step step);
Code TanhInt16(Step step);

// Two straight lines that meet at zero: the RELU family, LEAKY_RELU, ABS and NEG. It fills the
// tables of their 8-bit forms too.
struct TwoSlopes {
  SPRAT_INLINE int32_t Apply(int32_t x) const {
    const int32_t steps = x - input_zero_point;
    if (steps >= 0) return positive.Apply(steps);
    return positive.Place(WrappingMultiply(negative_sign, Rescale(steps, negative)));
  }

  int32_t input_zero_point;
  ResultStage positive;
  Multiplier negative;
  int32_t negative_sign;  // 1 or -1, applied after the rounding.
};

struct TwoSlopesParams {
  UnaryParams unary;
  TwoSlopes slopes;
};

Code TwoSlopesInt16(Step step);

struct Lookup16Params {
  UnaryParams unary;
  Ref table;  // An InterpolatedTable.
};

Code Lookup16(Step step);

// A root is too steep near zero for a table. Zero points are 0.
struct Root16Params {
  UnaryParams unary;
  float input_scale;
  float output_scale;
  bool reciprocal;
};

// Returns Code::kOutOfDomain for a negative input.
Code RootInt16(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_UNARY16_H_
