// Conversions between element types, which ignore quantization.
#ifndef SPRAT_KERNELS_REFERENCE_CAST_H_
#define SPRAT_KERNELS_REFERENCE_CAST_H_

#include "sprat/base/data_type.h"
#include "sprat/kernels/reference/unary.h"

namespace sprat {

struct CastParams {
  UnaryParams unary;
  DataType from;
  DataType to;
};

// A narrower type keeps the low bits.
Code CastInteger(Step step);
// To float32, from bool, an integer type or float16.
Code CastToFloat(Step step);
Code WidenFloat16(Step step);
// A float becomes an integer by rounding towards zero and saturating. NaN gives 0.
Code CastFromFloat(Step step);

}  // namespace sprat

#endif  // SPRAT_KERNELS_REFERENCE_CAST_H_
